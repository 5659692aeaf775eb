import { DuckDBInstance } from '@duckdb/node-api'
import type { Row } from '@dvt/adapter-sdk'

export type Reference = Awaited<ReturnType<typeof openReference>>

/** A plain DuckDB that dvt never touches. Its answers are the right ones. */
export async function openReference() {
  const instance = await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false', threads: '1' })
  const connection = await instance.connect()
  await connection.run("set TimeZone = 'UTC'")
  return {
    run: (sql: string) => connection.run(sql),
    rows: async (sql: string) =>
      (await connection.runAndReadAll(`select columns(*)::varchar from (${sql})`)).getRowsJS() as Row[],
    close() {
      connection.closeSync()
      instance.closeSync()
    },
  }
}

/** Rows as a bag. */
export function sorted(rows: readonly Row[]) {
  return rows.map((row) => JSON.stringify(row)).toSorted()
}

/** DuckDB's own average differs in its last digit when a sum is asked for beside it, so long fractions are cut to twelve digits. */
export function rounded(rows: readonly Row[]) {
  return rows.map((row) =>
    row.map((value) => (value && /^-?\d+\.\d{8,}$/.test(value) ? String(Number(Number(value).toPrecision(12))) : value)),
  )
}
