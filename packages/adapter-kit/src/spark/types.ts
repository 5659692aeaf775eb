import type { CatalogColumn, LogicalType } from '@dvt/adapter-sdk'

import { isContainer, leavesOf } from '../lakehouse/nested.ts'
import { splitArguments } from '../lakehouse/statements.ts'

const plainTypes: ReadonlyMap<string, LogicalType> = new Map<string, LogicalType>([
  ['boolean', { kind: 'boolean' }],
  ['tinyint', { kind: 'integer', bits: 8, signed: true }],
  ['smallint', { kind: 'integer', bits: 16, signed: true }],
  ['int', { kind: 'integer', bits: 32, signed: true }],
  ['bigint', { kind: 'integer', bits: 64, signed: true }],
  ['float', { kind: 'float', bits: 32 }],
  ['double', { kind: 'float', bits: 64 }],
  ['string', { kind: 'text' }],
  ['varchar', { kind: 'text' }],
  ['char', { kind: 'text' }],
  ['void', { kind: 'text' }],
  ['binary', { kind: 'bytes' }],
  ['date', { kind: 'date' }],
  ['time', { kind: 'time' }],
  ['timestamp', { kind: 'timestamptz' }],
  ['timestamp_ntz', { kind: 'timestamp' }],
  ['variant', { kind: 'json' }],
])

/** Calls `doubt` for whatever no logical type holds exactly. */
function parse(text: string, doubt: (why: string) => void): LogicalType {
  const [, head = '', inner = ''] = /^(\w*)(?:[(<](.*)[)>])?/s.exec(text) ?? []
  const name = head.toLowerCase()
  const [first = '', second = ''] = splitArguments(inner)
  switch (name) {
    case 'decimal':
      return { kind: 'decimal', precision: Number(first || 10), scale: Number(second) }
    case 'interval':
      if (text.length === name.length) doubt('a calendar interval has no exact text')
      return { kind: 'interval' }
    case 'array':
      return { kind: 'list', element: parse(first, doubt) }
    case 'map':
      return { kind: 'map', key: parse(first, doubt), value: parse(second, doubt) }
    case 'struct': {
      const fields = splitArguments(inner).map((field) => {
        const [, quoted, bare = '', type = ''] = /^(?:`((?:[^`]|``)*)`|([^:]*)):\s*(.*)$/s.exec(field) ?? []
        return { name: quoted?.replaceAll('``', '`') ?? bare, type: parse(type, doubt) }
      })
      return { kind: 'struct', fields }
    }
    default:
      if (!plainTypes.has(name)) doubt(`DuckDB has no type like ${text}`)
      return plainTypes.get(name) ?? { kind: 'text' }
  }
}

/** A column of a type as DESCRIBE spells it: `decimal(9,2)`, `array<struct<a:bigint>>`. */
export function sparkColumn(nativeType: string): Omit<CatalogColumn, 'name'> {
  let inexact: string | undefined
  const type = parse(nativeType, (why) => (inexact ??= why))
  if (isContainer(type) && leavesOf(type).some(({ kind }) => kind === 'interval' || kind === 'json' || kind === 'bytes')) {
    inexact ??= `${nativeType} holds intervals, variants or bytes`
  }
  return { type, nativeType, ...(inexact !== undefined && { inexact }) }
}
