import { defineDialect, type Dialect, duckdbType, type LogicalType, quoteText, type TextValue } from '@dvt/adapter-sdk'

import { duckdbCondition } from './conditions.ts'
import { duckdbMacros } from './macros.ts'
import { duckdbNative } from './native.ts'
import { duckdbPublisher } from './publish.ts'

// Every word that duckdb_keywords() does not call unreserved.
const reservedWords = `all analyse analyze and anti any array as asc asof asymmetric at authorization between bigint binary bit boolean
  both by case cast char character check coalesce collate collation column columns concurrently constraint create cross dec decimal
  default deferrable desc describe distinct do else end except exists extract false fetch float for foreign freeze from full generated
  glob group grouping grouping_id having ilike in initially inner inout int integer intersect interval into is isnull join lambda lateral
  leading left like limit map national natural nchar none not notnull null nullif numeric offset on only or order out outer overlaps
  overlay pivot pivot_longer pivot_wider placing position positional precision primary qualify real references returning right row select
  semi setof show similar smallint some struct substring summarize symmetric table tablesample then time timestamp to trailing treat trim
  true try_cast tuple union unique unpack unpivot using values varchar variadic verbose when where window with xmlattributes xmlconcat
  xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable`

/** DuckDB's parser ends a statement at a NUL, so that character is spelled out. */
function text(value: string): string {
  return value.includes('\0') ? `(${value.split('\0').map(quoteText).join(' || chr(0) || ')})` : quoteText(value)
}

function literal(value: TextValue, type: LogicalType): string {
  if (value === null) return `cast(null as ${duckdbType(type)})`
  switch (type.kind) {
    case 'text':
      return text(value)
    case 'bytes':
      return `unhex(${text(value)})`
    case 'list':
    case 'struct':
    case 'map':
      return `cast(cast(${text(value)} as json) as ${duckdbType(type)})`
    default:
      return `cast(${text(value)} as ${duckdbType(type)})`
  }
}

/** As DuckDB's catalog spells it. */
function printedType(type: LogicalType): string {
  switch (type.kind) {
    case 'timetz':
      return 'TIME WITH TIME ZONE'
    case 'timestamptz':
      return 'TIMESTAMP WITH TIME ZONE'
    case 'list':
      return `${printedType(type.element)}[]`
    case 'map':
      return `MAP(${printedType(type.key)}, ${printedType(type.value)})`
    case 'struct':
      return `STRUCT(${type.fields.map((field) => `${duckdbDialect.names.quoteIfNeeded(field.name)} ${printedType(field.type)}`).join(', ')})`
    default:
      return duckdbType(type)
  }
}

export const duckdbDialect: Dialect = defineDialect({
  names: {
    folds: 'none',
    reservedWords,
    ignoresCase: { relations: true, columns: true },
    maxLength: { size: 255, unit: 'characters' },
  },
  literal,
  // An enum or a fixed-size array leaves as its logical type.
  readColumn: (column) => {
    const name = duckdbDialect.names.quoteIfNeeded(column.name)
    const type = printedType(column.type)
    // Text is read in place, and would bring its column's collation into the model. No cast removes one.
    if (column.nativeType === 'VARCHAR') return { select: `decode(encode(${name}))` }
    return {
      select: column.nativeType === type || column.inexact ? name : `cast(${name} as ${type})`,
    }
  },
  storeColumn: (column) => ({ nativeType: printedType(column.type) }),
  condition: duckdbCondition({ literal, quoteIfNeeded: (name) => duckdbDialect.names.quoteIfNeeded(name) }),
  native: duckdbNative,
  publisher: duckdbPublisher,
  macros: duckdbMacros,
})
