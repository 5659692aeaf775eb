import type { Dialect } from './dialect.ts'
import type { ColumnChange, Publisher, PublishRequest, PublishStep } from './publishing.ts'
import type { RelationName } from './relation.ts'
import { type PublishSql, standardPublishSql } from './standard-publisher-sql.ts'

const alone = (statements: readonly string[]): PublishStep[] => statements.map((sql) => ({ kind: 'statement', sql }))

/** A staging table that has the final column types becomes the new table, so its rows are written once. */
const becomesTable = ({ action, columns }: PublishRequest): boolean =>
  (action.kind === 'create' || action.kind === 'replace-relation') && columns.every((column) => column.stagedType === undefined)

/** A publisher for an engine that differs from standard SQL by `overrides`. */
export function standardPublisher(dialect: Pick<Dialect, 'names' | 'relation'>, overrides: Partial<PublishSql> = {}): Publisher {
  const sql: PublishSql = { ...standardPublishSql(dialect), ...overrides }

  function insert(into: RelationName, request: PublishRequest, typeOf: (name: string) => string | undefined): string {
    const names = request.columns.map((column) => dialect.names.quoteIfNeeded(column.name))
    const values = request.columns.map((column) => sql.stagedValue(column, typeOf(column.name) ?? column.nativeType))
    return `INSERT INTO ${dialect.relation(into)} (${names.join(', ')}) SELECT ${values.join(', ')} FROM ${dialect.relation(request.staging)}`
  }

  function changeRows(request: PublishRequest, changes: readonly ColumnChange[], deletes: readonly string[]): PublishStep[] {
    const altered = (name: string): boolean => changes.some((change) => change.kind !== 'drop' && change.column.name === name)
    const typeOf = (name: string): string | undefined =>
      altered(name) ? undefined : request.existingColumns.find((column) => column.name === name)?.nativeType
    const alter = (drops: boolean): string[] =>
      changes.filter((change) => (change.kind === 'drop') === drops).flatMap((change) => sql.alter(change, request))
    const rows = [...deletes, insert(request.target, request, typeOf)]
    if (sql.transactions === 'ddl') return [{ kind: 'transaction', statements: [...alter(true), ...alter(false), ...rows] }]
    // Adding and widening leave the old rows as they were. Dropping does not, so it waits until the new rows are in.
    const change: PublishStep[] = sql.transactions === 'dml' ? [{ kind: 'transaction', statements: rows }] : alone(rows)
    return [...alone(alter(false)), ...change, ...alone(alter(true))]
  }

  function placeTable(request: PublishRequest): PublishStep[] {
    const { action, target, spare, staging } = request
    const [table, vacant] = becomesTable(request) ? [staging, spare] : [spare, { ...spare, identifier: `${spare.identifier}x` }]
    const filling =
      table === staging ? [] : [...sql.createTable(table, request.columns, request), insert(table, request, () => undefined)]
    const rename = sql.rename({ ...table, kind: 'table' }, target)
    if (action.kind !== 'replace-relation') return alone([...filling, ...rename])
    const dropViews = action.dropViews.flatMap((view) => sql.drop(view))
    if (sql.swap) {
      // Core drops tables only, and only under the two names it gave.
      const tidy = sql.swap.method === 'rename-swap' ? sql.drop({ ...vacant, kind: action.existing.kind }) : []
      return alone([...filling, ...dropViews, sql.swap.statement(table, action.existing, vacant), ...tidy])
    }
    const statements = [...dropViews, ...sql.drop(action.existing), ...rename]
    return [
      ...alone(filling),
      ...(sql.transactions === 'ddl' ? [{ kind: 'transaction', statements } as const] : alone(statements)),
    ]
  }

  return {
    createStaging(request) {
      const columns = request.columns.map((column) => ({ ...column, nativeType: column.stagedType ?? column.nativeType }))
      if (becomesTable(request) || !sql.temporary) {
        return { relation: request.staging, statements: sql.createTable(request.staging, columns, request) }
      }
      const relation = sql.temporary.name(request.staging)
      return { relation, statements: sql.temporary.create(relation, columns) }
    },
    method({ action }) {
      const renaming = sql.transactions === 'ddl' ? 'transaction' : undefined
      switch (action.kind) {
        case 'create':
          return renaming ?? 'rename-swap'
        case 'replace-relation':
          return sql.swap?.method ?? renaming ?? 'non_atomic'
        case 'append':
          return sql.transactions === 'none' ? 'single-statement' : 'transaction'
        case 'replace-rows':
        case 'upsert':
          return sql.transactions === 'none' ? 'non_atomic' : 'transaction'
      }
    },
    steps(request) {
      const { action } = request
      switch (action.kind) {
        case 'create':
        case 'replace-relation':
          return placeTable(request)
        case 'replace-rows':
          return changeRows(request, action.changes, sql.deleteAll(request.target))
        case 'append':
          return changeRows(request, action.changes, [])
        case 'upsert':
          return changeRows(request, action.changes, sql.deleteMatching(action, request))
      }
    },
    hasType: sql.hasType,
    dropStaging: sql.dropStaging,
    limits: sql.limits,
  }
}
