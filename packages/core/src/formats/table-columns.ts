import { type Column, duckdbType, DvtError, type SourceColumn } from '@dvt/adapter-sdk'

import { cast, quoteName, sameType } from '../compute/duckdb-sql.ts'
import type { OnSchemaChange } from '../incremental/settings.ts'
import { columnDrift, columnNamed } from '../loading/schema-change.ts'
import { commonType } from '../loading/widening.ts'

/** The columns that a table has once a batch has joined it. A column is widened when its type is, and never narrowed. */
export function joinedColumns(offered: readonly Column[], held: readonly Column[], policy: OnSchemaChange): Column[] {
  const { added, dropped } = columnDrift(offered, held, policy)
  const kept = held
    .filter((column) => !dropped.includes(column))
    .map((column) => {
      const { type: arriving } = columnNamed(offered, column.name) ?? column
      const type = commonType(column.type, arriving)
      if (type && (policy !== 'fail' || sameType(type, column.type))) return { name: column.name, type }
      const change = `Column ${column.name} is ${duckdbType(arriving)} in the model and ${duckdbType(column.type)} in the table`
      const fix = `Run with --full-refresh, or cast ${column.name} in the model to ${duckdbType(column.type)}.`
      if (type) throw new DvtError({ code: 'DVT022', message: `${change}, and on_schema_change is 'fail'.`, fix })
      throw new DvtError({ code: 'DVT023', message: `${change}, and no type holds both.`, fix })
    })
  return [...kept, ...added.map(({ name, type }) => ({ name, type }))]
}

export function sameColumns(a: readonly Column[], b: readonly Column[]): boolean {
  const spelled = (columns: readonly Column[]): string =>
    JSON.stringify(columns.map(({ name, type }) => [name, duckdbType(type)]))
  return spelled(a) === spelled(b)
}

/** A subquery that gives rows with the columns `held` in the columns `wanted`. */
export function reshaped(from: string, held: readonly Column[], wanted: readonly Column[]): string {
  const values = wanted.map(
    ({ name, type }) => `${cast(columnNamed(held, name) ? quoteName(name) : 'NULL', type)} AS ${quoteName(name)}`,
  )
  return `(SELECT ${values.join(', ')} FROM ${from})`
}

export function asSourceColumns(columns: readonly Column[]): SourceColumn[] {
  return columns.map(({ name, type }) => ({ name, type, nativeType: duckdbType(type) }))
}
