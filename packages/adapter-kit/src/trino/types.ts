import type { CatalogColumn, LogicalType } from '@dvt/adapter-sdk'

import { isContainer, leavesOf } from '../lakehouse/nested.ts'
import { splitArguments } from '../lakehouse/statements.ts'

const plainTypes: ReadonlyMap<string, LogicalType> = new Map<string, LogicalType>([
  ['boolean', { kind: 'boolean' }],
  ['tinyint', { kind: 'integer', bits: 8, signed: true }],
  ['smallint', { kind: 'integer', bits: 16, signed: true }],
  ['integer', { kind: 'integer', bits: 32, signed: true }],
  ['bigint', { kind: 'integer', bits: 64, signed: true }],
  ['real', { kind: 'float', bits: 32 }],
  ['double', { kind: 'float', bits: 64 }],
  ['varchar', { kind: 'text' }],
  ['char', { kind: 'text' }],
  ['ipaddress', { kind: 'text' }],
  ['unknown', { kind: 'text' }],
  ['varbinary', { kind: 'bytes' }],
  ['date', { kind: 'date' }],
  ['uuid', { kind: 'uuid' }],
  ['json', { kind: 'json' }],
  ['interval day to second', { kind: 'interval' }],
  ['interval year to month', { kind: 'interval' }],
])

/** Calls `doubt` for whatever no logical type holds exactly. */
function parse(text: string, doubt: (why: string) => void): LogicalType {
  const [, head = '', inner = '', tail = ''] = /^([^(]*)(?:\((.*)\))?(.*)$/s.exec(text) ?? []
  const name = `${head}${tail}`.toLowerCase()
  const [first = '', second = ''] = splitArguments(inner)
  const digits = (most: number): number => {
    if (Number(first) > most) doubt(`${text} has more than ${most} digits of a second`)
    return Number(first)
  }
  switch (name) {
    case 'decimal':
      return { kind: 'decimal', precision: Number(first || 38), scale: Number(second) }
    case 'timestamp':
      return digits(9) > 6 ? { kind: 'timestamp', nanoseconds: true } : { kind: 'timestamp' }
    case 'timestamp with time zone':
    case 'time with time zone':
    case 'time':
      digits(6)
      return { kind: name === 'time' ? 'time' : name.startsWith('timestamp') ? 'timestamptz' : 'timetz' }
    case 'array':
      return { kind: 'list', element: parse(first, doubt) }
    case 'map':
      return { kind: 'map', key: parse(first, doubt), value: parse(second, doubt) }
    case 'row':
      return { kind: 'struct', fields: splitArguments(inner).map((field, index) => rowField(field, index, doubt)) }
    default:
      if (!plainTypes.has(name)) doubt(`DuckDB has no type like ${text}`)
      return plainTypes.get(name) ?? { kind: 'text' }
  }
}

/** A field need not have a name, and a type's own name may hold spaces. */
function rowField(text: string, index: number, doubt: (why: string) => void): { name: string; type: LogicalType } {
  const [, quoted, bare, type] =
    /^(?:"((?:[^"]|"")*)"|([^\s(]+)) (?!with time zone$|day to second$|year to month$)(.+)$/is.exec(text) ?? []
  return { name: quoted?.replaceAll('""', '"') ?? bare ?? `field${index}`, type: parse(type ?? text, doubt) }
}

/** A column of a type as Trino spells it: `decimal(9,2)`, `array(row(a bigint))`. */
export function trinoColumn(nativeType: string): Omit<CatalogColumn, 'name'> {
  let inexact: string | undefined
  const type = parse(nativeType, (why) => (inexact ??= why))
  if (isContainer(type) && leavesOf(type).some(({ kind }) => kind === 'interval' || kind === 'json' || kind === 'bytes')) {
    inexact ??= `${nativeType} holds intervals, JSON or bytes`
  }
  return { type, nativeType, ...(inexact !== undefined && { inexact }) }
}
