import type { CatalogColumn, QueryResult, TextValue } from '@dvt/adapter-sdk'

import { settledColumn, sqliteColumn, type StorageClass } from './types.ts'
import type { Outcome, Value } from './worker.ts'

function storageClass(value: NonNullable<Value>): StorageClass {
  if (typeof value === 'bigint') return 'integer'
  if (typeof value === 'number') return 'real'
  return typeof value === 'string' ? 'text' : 'blob'
}

function textValue(value: Value, column: CatalogColumn | undefined): TextValue {
  if (value === null) return null
  if (typeof value === 'object') return Buffer.from(value).toString('hex')
  if (column?.type.kind === 'boolean' && (value === 0n || value === 1n)) return String(value === 1n)
  if (column?.type.kind === 'timestamptz') return String(value).replace(/\+00:00$/, '+00')
  return typeof value === 'number' ? String(value).replace('Infinity', 'inf') : String(value)
}

/** A column with no declared type, such as an expression, is typed by the values that came back. */
export function queryResult(outcome: Outcome): QueryResult {
  const columns = outcome.columns.map(({ name, type }, index) => {
    const column = sqliteColumn(name, type ?? '')
    if (!column.unsettled) return column
    const values = outcome.rows.flatMap((row) => row[index] ?? [])
    return settledColumn(column, [...new Set(values.map(storageClass))])
  })
  return { columns, rows: outcome.rows.map((row) => row.map((value, index) => textValue(value, columns[index]))) }
}
