import type { LogicalType, PatternPart, QueryRules, SourceColumn, SqlValue } from '@dvt/adapter-sdk'
import { duckdbType } from '@dvt/adapter-sdk'

export function isExactNumber(type: LogicalType): boolean {
  return type.kind === 'integer' || type.kind === 'decimal'
}

export function isDouble(type: LogicalType): boolean {
  return type.kind === 'float' && type.bits === 64
}

export function isMoment(type: LogicalType): boolean {
  return type.kind === 'date' || type.kind === 'timestamptz' || (type.kind === 'timestamp' && !type.nanoseconds)
}

export function scaleOf(type: LogicalType): number {
  return type.kind === 'decimal' ? type.scale : 0
}

/** Whether a cast keeps the number as it is. One that overflows raises in DuckDB, so that row has no answer to keep. */
export function keepsNumber(from: LogicalType, to: LogicalType): boolean {
  return isExactNumber(from) && isExactNumber(to) && scaleOf(to) >= scaleOf(from)
}

/** Whether the extracted value is the stored one, unrounded and of the same kind. */
export function readAsStored({ type, readAs, inexact, unsettled }: SourceColumn): boolean {
  if (inexact !== undefined) return false
  if (readAs === undefined) return true
  return (
    !unsettled &&
    (type.kind === 'integer' ? isExactNumber(readAs) : type.kind !== 'decimal' && duckdbType(readAs) === duckdbType(type))
  )
}

/** Whether every engine reads this text as DuckDB does: not `infinity`, a year before 1 or after 9999, or text with a NUL. */
export function isPortable(value: string, type: LogicalType): boolean {
  if (isMoment(type)) return /^(?!0000)\d{4}-\d\d-\d\d(?: [\d:.]+(?:\+00)?)?$/.test(value)
  if (isExactNumber(type)) return /^-?\d*\.?\d+$/.test(value)
  return type.kind !== 'timestamp' && !value.includes('\0')
}

/** A literal's value, if it is a whole number from `least` up that fits an INTEGER. */
export function wholeLiteral(value: SqlValue | undefined, least: number): number | undefined {
  const number = value?.type.kind === 'integer' ? Number(value.literal) : Number.NaN
  return number >= least && number < 2 ** 31 ? number : undefined
}

/** Whether a quotient can neither fail nor overflow: an exact number over a constant of ordinary size. */
export function isSafeDivision(dividend: SqlValue, divisor: SqlValue | undefined): boolean {
  const size = Math.abs(Number(divisor?.literal))
  return dividend.castFrom !== undefined && isExactNumber(dividend.castFrom) && size > 1e-100 && size < 1e100
}

export function inList(operand: string, values: readonly string[], negated = false): string {
  return `${operand} ${negated ? 'NOT ' : ''}IN (${values.join(', ')})`
}

/** For `ESCAPE '!'`. A backslash would need escaping again in some engines' literals. */
export function likePattern(pattern: readonly PatternPart[]): string {
  return pattern
    .map((part) => (part.kind === 'text' ? part.text.replaceAll(/[!%_]/g, '!$&') : part.kind === 'any' ? '%' : '_'))
    .join('')
}

export interface NumberSpelling {
  double(sql: string): string
  truncate(sql: string): string
}

/** DuckDB divides the unscaled integer by a power of ten while a double holds it, and after that converts the two parts apart. */
export function exactToDouble({ sql, type }: SqlValue, { double, truncate }: NumberSpelling): string | undefined {
  if (type.kind !== 'decimal' || type.scale === 0 || type.precision <= 15) return double(sql)
  if (type.scale > 18) return undefined
  const unit = `1${'0'.repeat(type.scale)}`
  const fraction = `${double(`((${sql} - ${truncate(sql)}) * ${unit})`)} / ${double(unit)}`
  return `(CASE WHEN ABS(${sql}) * ${unit} < ${2 ** 52} THEN ${double(sql)} ELSE ${double(truncate(sql))} + ${fraction} END)`
}

const ranks = new Set(['row_number', 'rank', 'dense_rank'])

/** The aggregates of standard SQL, for an engine whose SUM of exact numbers is exact. `extreme` says what MIN and MAX can take. */
export function standardAggregates(spelling: NumberSpelling, extreme: (value: SqlValue) => boolean): QueryRules['aggregate'] {
  return (name, operand, _type, apply) => {
    if (!operand) return name === 'count_star' ? apply('COUNT', '*') : ranks.has(name) ? apply(name.toUpperCase(), '') : undefined
    const { sql, type } = operand
    const summable = isExactNumber(type) || isDouble(type)
    switch (name) {
      case 'count':
        return apply('COUNT', sql)
      case 'sum':
        return summable ? apply('SUM', sql) : undefined
      case 'avg': {
        // An engine's own AVG stops at some number of decimals. DuckDB rounds once, dividing the unscaled sum by the scaled count.
        const unit = scaleOf(type) > 0 ? ` * 1${'0'.repeat(scaleOf(type))}.0` : ''
        const [sum, count] = [apply('SUM', sql), `NULLIF(${apply('COUNT', sql)}, 0)`].map((part) =>
          spelling.double(`(${part}${unit})`),
        )
        return summable ? `(${sum} / ${count})` : undefined
      }
      case 'min':
      case 'max':
        return extreme(operand) ? apply(name.toUpperCase(), sql) : undefined
      case 'bool_or':
      case 'bool_and':
        return `(${apply(name === 'bool_or' ? 'MAX' : 'MIN', `CASE WHEN ${sql} THEN 1 WHEN NOT ${sql} THEN 0 END`)} = 1)`
      default:
        return undefined
    }
  }
}
