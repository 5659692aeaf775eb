import { existsSync } from 'node:fs'
import { resolve } from 'node:path'

import { DuckDBBlobValue, DuckDBInstance, DuckDBTimestampTZValue, DuckDBTimestampValue, type DuckDBValue } from '@duckdb/node-api'
import type { ConnectContext, Row, TextValue } from '@dvt/adapter-sdk'

import type { Profile } from './profile.ts'

export interface Reply {
  readonly columns: readonly { readonly name: string; readonly nativeType: string }[]
  readonly rowsAffected: number
  readonly rows: readonly Row[]
}

export interface Session {
  /** Runs one or more statements, and answers for the last. */
  send(sql: string): Promise<Reply>
  /** Must stop the query if it is left early. */
  stream(sql: string): AsyncIterable<Row[]>
  cancel(): void
  close(): void
}

/** Values reach dvt as exact text. Most drivers must be told not to make numbers of decimals, or `Date`s of times. */
function text(value: DuckDBValue): TextValue {
  if (value === null) return null
  if (value instanceof DuckDBBlobValue) return Buffer.from(value.bytes).toString('hex')
  if (value instanceof DuckDBTimestampTZValue) return `${new DuckDBTimestampValue(value.micros)}${value.isFinite ? '+00' : ''}`
  if (typeof value === 'object' && 'days' in value && 'isFinite' in value && !value.isFinite) {
    return value.days > 0 ? 'infinity' : '-infinity'
  }
  return String(value)
}

export async function openSession({ path }: Profile, { projectDir, access }: ConnectContext): Promise<Session> {
  // A session that only reads must create nothing.
  const file = resolve(projectDir, path)
  const database = access === 'read' && !existsSync(file) ? ':memory:' : file
  const instance = await DuckDBInstance.fromCache(database, { autoinstall_known_extensions: 'false' })
  const connection = await instance.connect()
  return {
    async send(sql) {
      const result = await connection.runAndReadAll(sql)
      const columns = result.columnNames().map((name, at) => ({ name, nativeType: String(result.columnType(at)) }))
      return { columns, rowsAffected: result.rowsChanged, rows: result.getRows().map((row) => row.map(text)) }
    },
    async *stream(sql) {
      const reader = await instance.connect()
      try {
        for await (const rows of (await reader.stream(sql)).yieldRows()) yield rows.map((row) => row.map(text))
      } finally {
        reader.closeSync()
      }
    },
    cancel: () => connection.interrupt(),
    close() {
      connection.closeSync()
      instance.closeSync()
    },
  }
}
