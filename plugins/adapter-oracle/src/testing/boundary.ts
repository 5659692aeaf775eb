import type { DbType } from 'oracledb'

import { oracleAdapter } from '../adapter.ts'
import { type Driver, loadDriver } from '../driver.ts'

export interface Reply {
  readonly columns?: readonly {
    readonly name: string
    readonly dbType: DbType
    readonly precision?: number
    readonly scale?: number
  }[]
  /** As the driver's decoder gives them, before its conversions: a NUMBER is text. An error is thrown when its turn comes. */
  readonly rows?: Iterable<readonly unknown[] | Error>
  readonly error?: Error
}

export const standInProfile = {
  host: '127.0.0.1',
  service: 'shop',
  user: 'dvt',
  password: 'test-pw-4821',
  schema: 'shop',
  retry_count: 0,
}

export const driver = await loadDriver()

interface Internals {
  _impl: object
  _processExecuteManyBinds(rows: unknown, definitions: unknown): Promise<{ values: unknown[] }[]>
}

/** The adapter with the driver's connection replaced. Binds still pass the driver's own checks. */
export function atBoundary(answer: (sql: string) => Reply | undefined) {
  const calls: string[] = []
  const bound: unknown[][] = []
  const real = Object.assign(new (driver as unknown as { Connection: new () => Internals }).Connection(), { _impl: {} })
  const client = {
    async execute(
      sql: string,
      _binds?: unknown,
      options?: { autoCommit: boolean; fetchTypeHandler(column: object): { type: unknown } | undefined },
    ) {
      calls.push(options?.autoCommit === false ? `[uncommitted] ${sql}` : sql)
      const { columns, rows, error } = answer(sql) ?? {}
      if (error) throw error
      if (!rows) return { rowsAffected: 1 }
      const metaData = columns?.map((column) => ({ ...column, dbTypeName: column.dbType.columnTypeName }))
      const rounds = (columns ?? []).map(
        (column) => column.dbType === driver.DB_TYPE_NUMBER && options?.fetchTypeHandler(column)?.type !== driver.STRING,
      )
      const waiting = rows[Symbol.iterator]()
      const getRows = async (size: number) => {
        const page = []
        for (let next; page.length < size && !(next = waiting.next()).done;) {
          if (next.value instanceof Error) throw next.value
          page.push(next.value.map((value, index) => (rounds[index] ? Number(value) : value)))
        }
        return page
      }
      return { metaData, resultSet: { getRows, close: async () => void calls.push('<close cursor>') } }
    },
    async executeMany(sql: string, rows: unknown[][], { bindDefs }: { bindDefs: unknown }) {
      calls.push(sql)
      const binds = await real._processExecuteManyBinds(rows, bindDefs)
      bound.push(...rows.map((_, row) => binds.map(({ values }) => values[row] ?? null)))
      return { rowsAffected: rows.length }
    },
    commit: async () => void calls.push('<commit>'),
    rollback: async () => void calls.push('<rollback>'),
    break: async () => void calls.push('<break>'),
    close: async () => undefined,
  }
  const replaced = Object.create(driver, { getConnection: { value: async () => client } }) as Driver
  return { adapter: oracleAdapter(async () => replaced), calls, bound }
}

export function textReply(...rows: readonly (readonly (string | null)[])[]): Reply {
  return { columns: (rows[0] ?? []).map((_, index) => ({ name: `C${index}`, dbType: driver.DB_TYPE_VARCHAR })), rows }
}
