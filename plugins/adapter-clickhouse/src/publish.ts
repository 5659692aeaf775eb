import type {
  ColumnChange,
  Publisher,
  PublishMethod,
  PublishRequest,
  RelationName,
  Spelling,
  TargetColumn,
  Upsert,
} from '@dvt/adapter-sdk'

import { limits } from './storing.ts'
import { engineOf, hasOptions, isMergeTree, mustNotBeNull, requireOwnRows, tableExtras, tableOptions } from './table-options.ts'
import { parseType } from './types.ts'

const traitsOf = ({ existingColumns }: PublishRequest): Readonly<Record<string, unknown>> => existingColumns[0]?.traits ?? {}
const heldEngine = (request: PublishRequest): string => String(traitsOf(request)['engine'])

/** A model with no table options leaves the table as it was declared, with whatever indexes were added since. */
function keepsDeclaration(request: PublishRequest): boolean {
  return request.action.kind === 'replace-rows' && !hasOptions(request.config) && isMergeTree(heldEngine(request))
}

/** Rows are loaded straight into the next table, unless it could merge or expire some before they are counted. */
function loadsDirectly(request: PublishRequest): boolean {
  const { action, columns, config } = request
  if (action.kind === 'append' || action.kind === 'upsert' || columns.some((column) => column.stagedType)) return false
  const engine = keepsDeclaration(request) ? heldEngine(request) : engineOf(config)
  return /^(?:Shared|Replicated)?MergeTree\b/.test(engine) && !config['ttl']
}

/** Attached parts appear at once, whereas an INSERT is atomic only block by block. But only an INSERT feeds materialized views. */
const attaches = (request: PublishRequest): boolean => isMergeTree(heldEngine(request)) && !traitsOf(request)['feedsViews']

function method(request: PublishRequest): PublishMethod {
  if (request.action.kind === 'create') return 'rename-swap'
  if (request.action.kind !== 'append') return 'exchange'
  // Replicas attach one partition after another.
  const piecemeal = /^(?:Replicated|Shared)/.test(heldEngine(request)) && traitsOf(request)['partitioned'] === true
  return attaches(request) && !piecemeal ? 'single-statement' : 'non_atomic'
}

export function clickhousePublisher({ names, relation }: Spelling): Publisher {
  const { quote } = names
  const drop = (table: RelationName): string => `DROP TABLE IF EXISTS ${relation(table)}`
  const create = (
    table: RelationName,
    columns: readonly TargetColumn[],
    type: (column: TargetColumn) => string,
    options: string,
  ): string =>
    `CREATE TABLE ${relation(table)} (${columns.map((column) => `${quote(column.name)} ${type(column)}`).join(', ')}) ${options}`

  function alter(table: RelationName, changes: readonly ColumnChange[]): string[] {
    return changes.map((change) => {
      if (change.kind === 'drop') return `ALTER TABLE ${relation(table)} DROP COLUMN ${quote(change.name)}`
      const { name, nativeType } = change.column
      return `ALTER TABLE ${relation(table)} ${change.kind === 'add' ? 'ADD' : 'MODIFY'} COLUMN ${quote(name)} ${nativeType}`
    })
  }

  const like = (table: RelationName, target: RelationName): string => `CREATE TABLE ${relation(table)} AS ${relation(target)}`

  /** The empty table that will take the target's name. */
  function declare(table: RelationName, request: PublishRequest): string[] {
    const { action, config } = request
    if (action.kind === 'replace-rows' && keepsDeclaration(request))
      return [like(table, request.target), ...alter(table, action.changes)]
    const type = ({ name, nativeType }: TargetColumn): string =>
      mustNotBeNull(name, config) ? parseType(nativeType).bare : nativeType
    return [create(table, request.columns, type, tableOptions(config)), ...tableExtras(relation(table), config)]
  }

  function copy(into: RelationName, { columns, staging }: PublishRequest): string {
    const list = columns.map((column) => quote(column.name)).join(', ')
    const settings = 'insert_null_as_default = 0, max_partitions_per_insert_block = 0'
    return `INSERT INTO ${relation(into)} (${list}) SELECT ${list} FROM ${relation(staging)} SETTINGS ${settings}`
  }

  /** The copy shares the target's files, so only the parts that hold a staged key are written again. */
  function upsert(action: Upsert, request: PublishRequest): string[] {
    const { spare, target, staging } = request
    requireOwnRows(heldEngine(request), relation(target))
    const nullSafe = (name: string): string =>
      `isNull(${name}), ifNull(${name}, defaultValueOfArgumentType(assumeNotNull(${name})))`
    const key = action.key.map((name) => (action.nullKeys ? nullSafe(quote(name)) : quote(name))).join(', ')
    const staged = `ifNull((${key}) IN (SELECT ${key} FROM ${relation(staging)}), 0)`
    const kept = isMergeTree(heldEngine(request))
      ? [
          `ALTER TABLE ${relation(spare)} ATTACH PARTITION ALL FROM ${relation(target)}`,
          `ALTER TABLE ${relation(spare)} DELETE WHERE ${staged}`,
        ]
      : [`INSERT INTO ${relation(spare)} SELECT * FROM ${relation(target)} WHERE NOT ${staged}`]
    const exchange = `EXCHANGE TABLES ${relation(spare)} AND ${relation(target)}`
    return [like(spare, target), ...kept, ...alter(spare, action.changes), copy(spare, request), exchange, drop(spare)]
  }

  function statements(request: PublishRequest): string[] {
    const { action, target, staging, spare } = request
    if (action.kind === 'upsert') return upsert(action, request)
    if (action.kind === 'append') {
      const attach = `ALTER TABLE ${relation(target)} ATTACH PARTITION ALL FROM ${relation(spare)}`
      const adding = attaches(request)
        ? [like(spare, target), copy(spare, request), attach, drop(spare)]
        : [copy(target, request)]
      const [early = [], late = []] = [false, true].map((drops) =>
        action.changes.filter(({ kind }) => (kind === 'drop') === drops),
      )
      return [...alter(target, early), ...adding, ...alter(target, late)]
    }
    const table = loadsDirectly(request) ? staging : spare
    const filling = table === staging ? [] : [...declare(spare, request), copy(spare, request)]
    if (action.kind === 'create') return [...filling, `RENAME TABLE ${relation(table)} TO ${relation(target)}`]
    return [...filling, `EXCHANGE TABLES ${relation(table)} AND ${relation(target)}`, ...(table === spare ? [drop(spare)] : [])]
  }

  const comparable = (type: string): string => parseType(type).bare.replaceAll(/[\s`]/g, '')
  return {
    createStaging: (request) => ({
      relation: request.staging,
      statements: loadsDirectly(request)
        ? declare(request.staging, request)
        : [create(request.staging, request.columns, (column) => column.stagedType ?? column.nativeType, tableOptions({}))],
    }),
    method,
    steps: (request) => statements(request).map((sql) => ({ kind: 'statement', sql })),
    hasType: (column, nativeType) => comparable(column.nativeType) === comparable(nativeType),
    dropStaging: drop,
    limits,
  }
}
