import { type LogicalType, quoteText, standardLiteral, type TextValue } from '@dvt/adapter-sdk'

export const secondsFormat = 'YYYY-MM-DD HH24:MI:SS'

const withTime = (text: string): string => (text.length === 10 ? `${text} 00:00:00` : text)

export function oracleLiteral(value: TextValue, type: LogicalType): string {
  if (value === null) return 'NULL'
  switch (type.kind) {
    case 'boolean':
      return value === 'true' ? '1' : '0'
    case 'float':
      return `TO_BINARY_${type.bits === 32 ? 'FLOAT' : 'DOUBLE'}(${quoteText(value.replace('-nan', 'nan'))})`
    case 'bytes':
      return `HEXTORAW(${quoteText(value)})`
    case 'date':
      return `DATE ${quoteText(value)}`
    case 'timestamp':
      return `TIMESTAMP ${quoteText(withTime(value))}`
    case 'timestamptz':
      return `TIMESTAMP ${quoteText(value.replace(/\+00$/, ' +00:00'))}`
    case 'time':
      return quoteText(value)
    default:
      return standardLiteral(value, type)
  }
}
