import { type LogicalType, quoteText, type TextValue } from '@dvt/adapter-sdk'

/** The parser ends a statement at a NUL, so that character is spelled out. */
export function textLiteral(text: string): string {
  return text.includes('\0') ? `(${text.split('\0').map(quoteText).join(' || char(0) || ')})` : quoteText(text)
}

const infinities: Readonly<Record<string, string>> = { inf: '9e999', '-inf': '-9e999' }

/** Spelled as `batch_insert` stores the value. */
export function sqliteLiteral(value: TextValue, type: LogicalType): string {
  if (value === null) return 'NULL'
  switch (type.kind) {
    case 'boolean':
      return value === 'true' ? '1' : '0'
    case 'integer':
    case 'decimal':
    case 'float': {
      if (!/^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(value)) return infinities[value] ?? textLiteral(value)
      if (type.kind === 'float') return (type.bits === 32 ? Math.fround(Number(value)) : Number(value)).toExponential()
      // With a point it would be a REAL, which holds fewer digits than an INTEGER.
      return value.replace(/\.0+$/, '')
    }
    case 'bytes':
      return `x${quoteText(value)}`
    case 'timestamptz':
      // SQLite's date functions need the offset's minutes.
      return textLiteral(value.replace(/\+00$/, '+00:00'))
    default:
      return textLiteral(value)
  }
}
