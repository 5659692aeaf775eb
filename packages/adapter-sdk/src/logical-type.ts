/** A column's type apart from any engine. Each is exactly one DuckDB type, so a value that has one can be computed on. */
export type LogicalType =
  | { readonly kind: 'boolean' }
  | { readonly kind: 'integer'; readonly bits: 8 | 16 | 32 | 64 | 128; readonly signed: boolean }
  | { readonly kind: 'decimal'; readonly precision: number; readonly scale: number }
  | { readonly kind: 'float'; readonly bits: 32 | 64 }
  | { readonly kind: 'text' }
  | { readonly kind: 'bytes' }
  | { readonly kind: 'date' }
  | { readonly kind: 'time' }
  | { readonly kind: 'timetz' }
  /** A wall-clock reading, in microseconds unless `nanoseconds` is set. */
  | { readonly kind: 'timestamp'; readonly nanoseconds?: boolean }
  /** An instant, in microseconds. */
  | { readonly kind: 'timestamptz' }
  | { readonly kind: 'interval' }
  | { readonly kind: 'uuid' }
  | { readonly kind: 'json' }
  | { readonly kind: 'list'; readonly element: LogicalType }
  | { readonly kind: 'struct'; readonly fields: readonly Column[] }
  | { readonly kind: 'map'; readonly key: LogicalType; readonly value: LogicalType }

export interface Column {
  readonly name: string
  readonly type: LogicalType
}

const integerNames = { 8: 'TINYINT', 16: 'SMALLINT', 32: 'INTEGER', 64: 'BIGINT', 128: 'HUGEINT' } as const

/** The type's name in DuckDB's SQL. */
export function duckdbType(type: LogicalType): string {
  switch (type.kind) {
    case 'integer':
      return `${type.signed ? '' : 'U'}${integerNames[type.bits]}`
    case 'decimal':
      return `DECIMAL(${type.precision},${type.scale})`
    case 'float':
      return type.bits === 32 ? 'FLOAT' : 'DOUBLE'
    case 'text':
      return 'VARCHAR'
    case 'bytes':
      return 'BLOB'
    case 'timestamp':
      return type.nanoseconds ? 'TIMESTAMP_NS' : 'TIMESTAMP'
    case 'list':
      return `${duckdbType(type.element)}[]`
    case 'struct':
      return `STRUCT(${type.fields.map((field) => `"${field.name.replaceAll('"', '""')}" ${duckdbType(field.type)}`).join(', ')})`
    case 'map':
      return `MAP(${duckdbType(type.key)}, ${duckdbType(type.value)})`
    case 'boolean':
    case 'date':
    case 'time':
    case 'timetz':
    case 'timestamptz':
    case 'interval':
    case 'uuid':
    case 'json':
      return type.kind.toUpperCase()
  }
}

/**
 * A value as exact text, or null. The text is what DuckDB prints for the type: `true`, `-1.50`, `nan`, `inf`, `2031-03-04`,
 * `2031-03-04 10:00:00.123456`, the same with `+00` for an instant. Bytes are hex digits, and nested values are JSON.
 */
export type TextValue = string | null

export type Row = readonly TextValue[]
