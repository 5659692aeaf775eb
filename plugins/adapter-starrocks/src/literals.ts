import { type LogicalType, standardLiteral, type TextValue } from '@dvt/adapter-sdk'

export function quoteString(text: string): string {
  return `'${text.replaceAll(/['\\]/g, '\\$&').replaceAll('\0', '\\0')}'`
}

export function literal(value: TextValue, type: LogicalType): string {
  if (value === null) return 'NULL'
  switch (type.kind) {
    case 'float':
      return `CAST(${quoteString(value)} AS ${type.bits === 32 ? 'FLOAT' : 'DOUBLE'})`
    case 'date':
      return `CAST(${quoteString(value)} AS DATE)`
    case 'timestamp':
    case 'timestamptz':
      return `CAST(${quoteString(value.replace(/\+00$/, ''))} AS DATETIME)`
    case 'time':
      return quoteString(value)
    default:
      return standardLiteral(value, type, quoteString)
  }
}
