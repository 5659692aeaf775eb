import { type ColumnReading, duckdbType, type LogicalType, quoteText, type SourceColumn } from '@dvt/adapter-sdk'

import { isContainer } from '../lakehouse/nested.ts'

/** Text that DuckDB casts to the same value. */
function scalarText(value: string, type: LogicalType): string {
  // A named zone leaves one hour of the year ambiguous.
  return `CAST(${type.kind === 'timestamptz' ? `${value} AT TIME ZONE 'UTC'` : value} AS varchar)`
}

/** JSON in which every scalar is a string. */
function json(value: string, type: LogicalType, depth: number): string {
  const [key, item] = [`k${depth}`, `v${depth}`]
  switch (type.kind) {
    case 'list':
      return `CAST(transform(${value}, ${item} -> ${json(item, type.element, depth + 1)}) AS json)`
    case 'map': {
      const values = `transform_values(${value}, (${key}, ${item}) -> ${json(item, type.value, depth + 1)})`
      return `CAST(transform_keys(${values}, (${key}, ${item}) -> ${scalarText(key, type.key)}) AS json)`
    }
    case 'struct': {
      const names = type.fields.map((field) => quoteText(field.name))
      const values = type.fields.map((field, index) => json(`${value}[${index + 1}]`, field.type, depth + 1))
      return `IF(${value} IS NOT NULL, CAST(map(ARRAY[${names.join(', ')}], ARRAY[${values.join(', ')}]) AS json))`
    }
    default:
      return `CAST(${scalarText(value, type)} AS json)`
  }
}

/** Trino prints `-1-2` for minus a year and two months, and `-1 02:03:04.005` for minus a day and some hours. */
function interval(text: string): string {
  const unsigned = `ltrim(${text}, '-')`
  const spelled = `CASE WHEN contains(${text}, ' ') THEN replace(${unsigned}, ' ', ' days ') ELSE replace(${unsigned}, '-', ' years ') || ' months' END`
  return `CAST(${spelled} AS INTERVAL) * CASE WHEN starts_with(${text}, '-') THEN -1 ELSE 1 END`
}

/** `name` is the column, quoted if needed. Whatever is selected has the same text in every client of Trino. */
export function trinoReading(name: string, column: SourceColumn): ColumnReading {
  const { type, readAs = type } = column
  if (isContainer(type)) {
    const plain = column.inexact !== undefined || readAs.kind === 'json' || readAs.kind === 'text'
    return { select: `json_format(${plain ? `CAST(${name} AS json)` : json(name, type, 0)})` }
  }
  switch (type.kind) {
    case 'bytes':
      return { select: `to_hex(${name})` }
    case 'timestamptz':
      return { select: scalarText(name, type) }
    case 'interval':
      return {
        select: name,
        ...(readAs.kind !== 'text' && { decode: (text) => `CAST(${interval(text)} AS ${duckdbType(readAs)})` }),
      }
    default:
      return { select: name }
  }
}
