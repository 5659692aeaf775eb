// These go to the drivers directly, so that what dvt wrote is not checked by dvt's own reading.

/** Runs a script on a SQLite file, and returns the rows of `query` as text, with `NULL` for null. */
export async function sqlite(file: string, { script = '', query }: { script?: string; query?: string }): Promise<string[][]> {
  const { DatabaseSync } = await import('@photostructure/sqlite')
  const database = new DatabaseSync(file)
  try {
    database.exec(script)
    const rows: Record<string, string | number | null>[] = query === undefined ? [] : database.prepare(query).all()
    return rows.map((row) => Object.values(row).map((value) => String(value ?? 'NULL')))
  } finally {
    database.close()
  }
}

/** Runs SQL on a DuckDB file, and returns the last statement's rows as text, with `NULL` for null. */
export async function duckdb(file: string, sql: string): Promise<string[][]> {
  const { DuckDBInstance } = await import('@duckdb/node-api')
  const instance = await DuckDBInstance.create(file, { autoinstall_known_extensions: 'false', threads: '1' })
  const connection = await instance.connect()
  try {
    return (await connection.runAndReadAll(sql)).getRows().map((row) => row.map((value) => String(value ?? 'NULL')))
  } finally {
    connection.closeSync()
    instance.closeSync()
  }
}
