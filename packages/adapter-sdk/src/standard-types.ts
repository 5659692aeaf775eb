import { DvtError } from './errors.ts'
import type { ColumnStorage, ResultColumn } from './loading.ts'
import { type Column, duckdbType, type LogicalType, type TextValue } from './logical-type.ts'

/** DVT031, for a column whose type the engine has nothing to hold. */
export function cannotStore(column: Column, fix = `Cast ${column.name} in the model, for example to varchar.`): DvtError {
  const message = `Column ${column.name} is ${duckdbType(column.type)}, and the target has no type that holds it exactly.`
  return new DvtError({ code: 'DVT031', message, fix })
}

/** Standard SQL's type for a column. It has none for intervals as DuckDB keeps them, nor for nested values. */
export function standardStorage(column: ResultColumn): ColumnStorage {
  const { type } = column
  switch (type.kind) {
    case 'boolean':
    case 'date':
      return { nativeType: type.kind }
    case 'integer': {
      const bits = type.signed ? type.bits : type.bits * 2
      if (bits <= 64) return { nativeType: bits <= 16 ? 'smallint' : bits === 32 ? 'integer' : 'bigint' }
      if (type.bits === 64) return { nativeType: 'decimal(20,0)' }
      const when = (value: string): string => `try_cast(${value} as decimal(38,0)) is null and ${value} is not null`
      return { nativeType: 'decimal(38,0)', refuses: [{ when, what: 'an integer of 39 digits', fix: 'Cast it to varchar.' }] }
    }
    case 'decimal':
      return { nativeType: `decimal(${type.precision},${type.scale})` }
    case 'float':
      return { nativeType: type.bits === 32 ? 'real' : 'double precision' }
    case 'text':
    case 'json':
    case 'uuid':
      return { nativeType: 'varchar' }
    case 'bytes':
      return { nativeType: 'varbinary' }
    case 'time':
      return { nativeType: 'time(6)' }
    case 'timestamp':
      return { nativeType: `timestamp(${type.nanoseconds ? 9 : 6})` }
    case 'timestamptz':
      return { nativeType: 'timestamp(6) with time zone' }
    case 'timetz':
    case 'interval':
    case 'list':
    case 'struct':
    case 'map':
      throw cannotStore(column)
  }
}

/** A standard string literal, in which a backslash is an ordinary character. */
export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`
}

/** `text` makes a string literal, for engines that escape differently. */
export function standardLiteral(value: TextValue, type: LogicalType, text: (value: string) => string = quoteText): string {
  if (value === null) return 'null'
  switch (type.kind) {
    case 'boolean':
      return value === 'true' ? 'true' : 'false'
    case 'integer':
    case 'decimal':
      return /^-?\d*\.?\d+$/.test(value) ? value : text(value)
    case 'float': {
      const spelled = { nan: 'NaN', '-nan': 'NaN', inf: 'Infinity', '-inf': '-Infinity' }[value] ?? value
      return `cast(${text(spelled)} as ${type.bits === 32 ? 'real' : 'double precision'})`
    }
    case 'bytes':
      return `x${text(value)}`
    case 'date':
    case 'time':
    case 'timestamp':
      return `${type.kind} ${text(value)}`
    case 'timestamptz':
      return `cast(${text(value.replace(/\+00$/, '+00:00'))} as timestamp(6) with time zone)`
    default:
      return text(value)
  }
}
