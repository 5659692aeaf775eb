import { cannotStore, type CatalogColumn, type ColumnStorage, duckdbType, type LogicalType, type ResultColumn } from '@dvt/adapter-sdk'

/** The engine's types, as its catalog spells them, with the logical type that holds each exactly. */
const types = new Map<string, LogicalType>([
  ['BOOLEAN', { kind: 'boolean' }],
  ['TINYINT', { kind: 'integer', bits: 8, signed: true }],
  ['SMALLINT', { kind: 'integer', bits: 16, signed: true }],
  ['INTEGER', { kind: 'integer', bits: 32, signed: true }],
  ['BIGINT', { kind: 'integer', bits: 64, signed: true }],
  ['HUGEINT', { kind: 'integer', bits: 128, signed: true }],
  ['FLOAT', { kind: 'float', bits: 32 }],
  ['DOUBLE', { kind: 'float', bits: 64 }],
  ['VARCHAR', { kind: 'text' }],
  ['BLOB', { kind: 'bytes' }],
  ['DATE', { kind: 'date' }],
  ['TIME', { kind: 'time' }],
  ['TIMESTAMP', { kind: 'timestamp' }],
  ['TIMESTAMP WITH TIME ZONE', { kind: 'timestamptz' }],
])

/** Reading: a type that is not listed is refused, unless the project says with `read_as` what to make of it. */
export function columnType(nativeType: string): Omit<CatalogColumn, 'name'> {
  const [, precision, scale] = /^DECIMAL\((\d+),(\d+)\)$/.exec(nativeType) ?? []
  if (precision) return { nativeType, type: { kind: 'decimal', precision: Number(precision), scale: Number(scale) } }
  const type = types.get(nativeType)
  return type ? { nativeType, type } : { nativeType, type: { kind: 'text' }, inexact: `the adapter does not know ${nativeType}` }
}

/** Writing: the type that holds a column exactly. If there is none, the model fails before anything is written. */
export function storeColumn(column: ResultColumn): ColumnStorage {
  const { type } = column
  if (type.kind === 'decimal') return { nativeType: `DECIMAL(${type.precision},${type.scale})` }
  if (type.kind === 'integer' && !type.signed && type.bits < 128) return { nativeType: type.bits < 64 ? 'BIGINT' : 'HUGEINT' }
  if (type.kind === 'text' || type.kind === 'uuid' || type.kind === 'json') {
    const when = (value: string) => `contains(cast(${value} as varchar), chr(0))`
    return { nativeType: 'VARCHAR', refuses: [{ when, what: 'the character NUL', fix: 'Remove it in the model.' }] }
  }
  for (const [nativeType, held] of types) if (duckdbType(held) === duckdbType(type)) return { nativeType }
  throw cannotStore(column)
}
