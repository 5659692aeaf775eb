import { DuckDBInstance } from '@duckdb/node-api'

/** Runs SQL in a DuckDB of its own, and resolves to the last statement's first value. */
export async function duckdb(sql: string, file: string = ':memory:'): Promise<string> {
  const instance = await DuckDBInstance.create(file, { autoinstall_known_extensions: 'false' })
  const connection = await instance.connect()
  try {
    return String((await connection.runAndReadAll(sql)).getRows()[0]?.[0])
  } finally {
    connection.closeSync()
    instance.closeSync()
  }
}
