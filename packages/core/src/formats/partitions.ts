import { unescape } from 'node:querystring'

import type { LogicalType, TextValue } from '@dvt/adapter-sdk'

import { text } from './leaves.ts'

/** The `name=value` folders of a path. */
export function partitionOf(path: string): Record<string, TextValue> {
  const pairs = path
    .split('/')
    .slice(0, -1)
    .flatMap((folder) => {
      const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(folder) ?? []
      return name === undefined ? [] : [[unescape(name), value === '__HIVE_DEFAULT_PARTITION__' ? null : unescape(value)]]
    })
  return Object.fromEntries(pairs)
}

const isDate = (value: string): boolean => /^\d{4}-\d\d-\d\d$/.test(value) && new Date(value).toJSON()?.startsWith(value)

/** The type of a partition that is not on record. It never changes what was written, so `month=01` is text. */
export function partitionType(values: readonly TextValue[]): LogicalType {
  const present = values.filter((value) => value !== null)
  if (present.length === 0) return text
  if (present.every((value) => /^(?:0|-?[1-9]\d{0,17})$/.test(value))) return { kind: 'integer', bits: 64, signed: true }
  if (present.every((value) => value === 'true' || value === 'false')) return { kind: 'boolean' }
  return present.every(isDate) ? { kind: 'date' } : text
}
