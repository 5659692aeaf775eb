import type { Field } from './driver.ts'

const binaryCharset = 63
const unsignedFlag = 32
const enumFlag = 256
const setFlag = 2048

const integers: Readonly<Record<number, string>> = { 1: 'tinyint', 2: 'smallint', 3: 'int', 8: 'bigint', 9: 'mediumint' }
const temporals: Readonly<Record<number, string>> = { 7: 'timestamp', 11: 'time', 12: 'datetime' }
const others: Readonly<Record<number, string>> = {
  4: 'float',
  5: 'double',
  6: 'text',
  10: 'date',
  13: 'year',
  14: 'date',
  242: 'vector',
  245: 'json',
  255: 'geometry',
}

/** The declared type that a result column's metadata stands for. */
export function fieldType(field: Field): string {
  const { columnType, columnLength, decimals, flags } = field
  const unsigned = (flags & unsignedFlag) !== 0
  if (field.extendedTypeName === 'uuid') return 'uuid'
  if (columnType in integers) return `${integers[columnType]}${unsigned ? ' unsigned' : ''}`
  if (columnType in temporals) return `${temporals[columnType]}${decimals > 0 ? `(${Math.min(decimals, 6)})` : ''}`
  if (columnType === 16) return `bit(${columnLength})`
  if (columnType === 0 || columnType === 246) {
    // The length counts the sign and the point.
    const precision = columnLength - (unsigned ? 0 : 1) - (decimals > 0 ? 1 : 0)
    return `decimal(${Math.min(Math.max(precision, decimals, 1), 65)},${decimals})`
  }
  const other = others[columnType]
  if (other) return other
  if (flags & enumFlag) return 'enum'
  if (flags & setFlag) return 'set'
  const large = columnType >= 249 && columnType <= 252
  if (field.characterSet === binaryCharset) return large ? 'longblob' : `varbinary(${columnLength})`
  return large ? 'longtext' : `varchar(${Math.ceil(columnLength / 4)})`
}
