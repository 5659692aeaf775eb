import type { SourceColumn } from '@dvt/adapter-sdk'

import type { StorageClass } from './types.ts'

/** SQL for the CSV field of each storage class that the column may hold. */
function fields(value: string, invalid: string, { type, readAs }: SourceColumn): Partial<Record<StorageClass, string>> {
  const text = `'"' || replace(${value}, '"', '""') || '"'`
  const blob = `'"' || hex(${value}) || '"'`
  if (readAs?.kind === 'bytes') return { integer: blob, real: blob, text: blob, blob }
  if (readAs) return { integer: value, real: value, text, blob: readAs.kind === 'uuid' ? blob : text }
  switch (type.kind) {
    case 'integer':
      return { integer: value }
    case 'float':
      return { real: value, integer: `iif(CAST(${value} AS REAL) = ${value}, ${value}, ${invalid})` }
    case 'boolean':
      return {
        integer: `iif(${value} IN (0, 1), ${value}, ${invalid})`,
        text: `iif(lower(${value}) IN ('true', 'false'), ${value}, ${invalid})`,
      }
    case 'decimal':
    case 'json':
      return { real: value, integer: value, text }
    case 'bytes':
      return { blob }
    default:
      return { text }
  }
}

/** Any column can hold any value, and DuckDB would take 1.5 for the integer 2, so each value's storage class is checked. */
function field(column: SourceColumn, index: number): string {
  const value = `c${index}`
  const invalid = column.onInvalid === 'null' ? 'NULL' : `dvt_invalid(${index}, typeof(${value}), substr(quote(${value}), 1, 60))`
  const cases = Object.entries(fields(value, invalid, column)).map(([storage, sql]) => `WHEN '${storage}' THEN ${sql}`)
  return `CASE typeof(${value}) ${cases.join(' ')} WHEN 'null' THEN NULL ELSE ${invalid} END`
}

/** SQLite's functions take at most 1,000 arguments, and a table may have 2,000 columns. */
const argumentsPerCall = 800

function concat(parts: readonly string[]): string {
  if (parts.length <= argumentsPerCall) return `concat(${parts.join(', ')})`
  return `concat(${concat(parts.slice(0, argumentsPerCall))}, ${concat(parts.slice(argumentsPerCall))})`
}

/** The driver has no interrupt, so about one row in 4,096 asks whether the read was cancelled. */
const stillWanted = 'CASE WHEN random() & 4095 THEN 1 ELSE dvt_continue() END'

/** A SELECT that gives each row of `sql` as one line of CSV, built inside SQLite. */
export function csvLines(sql: string, columns: readonly SourceColumn[]): string {
  const line = concat(columns.flatMap((column, index) => [field(column, index), index < columns.length - 1 ? "','" : 'char(10)']))
  // OFFSET stops SQLite from flattening the query, which would evaluate each expression once for every mention.
  return `WITH dvt_rows(${columns.map((_, index) => `c${index}`).join(', ')}) AS (SELECT * FROM (\n${sql}\n) LIMIT -1 OFFSET 0)
SELECT ${line} AS line FROM dvt_rows WHERE ${stillWanted}`
}
