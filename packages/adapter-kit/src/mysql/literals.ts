import type { LogicalType, TextValue } from '@dvt/adapter-sdk'

/** Means the same under every `sql_mode`, because text with a backslash or a control character is written in hex. */
export function textLiteral(text: string): string {
  return /[\\\p{Cc}]/u.test(text) ? `_utf8mb4 x'${Buffer.from(text).toString('hex')}'` : `'${text.replaceAll("'", "''")}'`
}

/** A bare number where the text is one. Anything else stays quoted, so that no value can become SQL. */
function numberLiteral(text: string): string {
  return /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) ? text : textLiteral(text)
}

export function mysqlLiteral(value: TextValue, type: LogicalType): string {
  if (value === null) return 'NULL'
  switch (type.kind) {
    case 'boolean':
      return value === 'true' ? 'TRUE' : 'FALSE'
    case 'integer':
    case 'decimal':
      return numberLiteral(value)
    case 'float':
      // Only a number with an exponent is a DOUBLE, and a FLOAT column is compared as the DOUBLE that it widens to.
      return numberLiteral((type.bits === 32 ? Math.fround(Number(value)) : Number(value)).toExponential())
    case 'bytes':
      return `x${textLiteral(value)}`
    case 'date':
      return `DATE ${textLiteral(value)}`
    case 'time':
      // MySQL finds no row in a list of TIME '...' literals.
      return `CAST(${textLiteral(value)} AS TIME(6))`
    case 'timestamp':
    case 'timestamptz':
      // Sessions are in UTC.
      return `TIMESTAMP ${textLiteral(value.replace(/\+00(:00)?$/, ''))}`
    default:
      return textLiteral(value)
  }
}
