import type { RelationName } from '@dvt/adapter-sdk'

import type { Bench } from './bench.ts'

/** A table that no test changes, loaded once. */
export function sharedTable(bench: Bench, name: string, sql: string): Promise<RelationName> {
  return bench.once(name, async () => {
    const table = await bench.table(name)
    await bench.load(table, sql)
    return table
  })
}

/** One column, `n`, from 1 to 1,000. */
export function numbers(bench: Bench): Promise<RelationName> {
  return sharedTable(bench, 'numbers', 'select cast(n as integer) as n from range(1, 1001) as numbers(n)')
}

/** A view of all of a table. */
export async function viewOf(bench: Bench, name: string, table: RelationName, columns = '*'): Promise<RelationName> {
  const view = await bench.table(name)
  const sql = `SELECT ${columns} FROM ${bench.dialect.relation(table)}`
  await bench.sql(bench.dialect.native.createViewAs({ relation: bench.native(view, 'view'), sql, config: {} }))
  return view
}

/** DuckDB SQL for literal rows. */
export function values(columns: string, rows: string): string {
  return `select * from (values ${rows}) as literal_rows(${columns})`
}
