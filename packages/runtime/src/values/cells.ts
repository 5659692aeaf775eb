import type { LogicalType, TextValue } from '@dvt/adapter-sdk'
import { decimal, int, parseDate, parseDateTime, type Value } from '@dvt/jinja'

export const agateTypes: Partial<Record<LogicalType['kind'], string>> = {
  boolean: 'Boolean',
  integer: 'Integer',
  decimal: 'Number',
  float: 'Number',
  date: 'Date',
  timestamp: 'DateTime',
  timestamptz: 'DateTime',
}

/** A value that Python's types cannot hold, such as `infinity` or a date BC, stays text. */
export function cell(text: TextValue, type: LogicalType): Value {
  if (text === null) return null
  switch (type.kind) {
    case 'boolean':
      return text === 'true' || text === 't' || text === '1'
    case 'integer':
      return /^-?\d+$/.test(text) ? int(BigInt(text)) : text
    case 'decimal':
    case 'float':
      return /\d/.test(text) ? decimal(text) : text
    case 'date':
      return /^(?!0000)\d{4}-(?!00)\d\d-(?!00)\d\d$/.test(text) ? parseDate(text) : text
    case 'timestamp':
    case 'timestamptz':
      return /^(?!0000)\d{4}-(?!00)\d\d-(?!00)\d\d[ T][\d:.+Z-]+$/.test(text)
        ? parseDateTime(text.replace(/[+-]\d\d$/, '$&:00'))
        : text
    default:
      return text
  }
}
