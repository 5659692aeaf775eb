import type { LogicalType } from '@dvt/adapter-sdk'

import { sameType } from '../compute/duckdb-sql.ts'

type Exact = Extract<LogicalType, { kind: 'integer' | 'decimal' }>

const widths = [8, 16, 32, 64, 128] as const

export function isExact(type: LogicalType): type is Exact {
  return type.kind === 'integer' || type.kind === 'decimal'
}

const wholeDigits = (type: Exact): number =>
  type.kind === 'decimal' ? type.precision - type.scale : String(2n ** BigInt(type.signed ? type.bits - 1 : type.bits)).length
const scaleOf = (type: Exact): number => (type.kind === 'decimal' ? type.scale : 0)

function commonExact(a: Exact, b: Exact): LogicalType | undefined {
  if (a.kind === 'integer' && b.kind === 'integer') {
    const signed = a.signed || b.signed
    const needed = Math.max(...[a, b].map((type) => (signed && !type.signed ? type.bits * 2 : type.bits)))
    const bits = widths.find((width) => width >= needed)
    return bits && { kind: 'integer', bits, signed }
  }
  const scale = Math.max(scaleOf(a), scaleOf(b))
  const precision = Math.max(wholeDigits(a), wholeDigits(b)) + scale
  return precision <= 38 ? { kind: 'decimal', precision, scale } : undefined
}

/** The narrowest type that holds every value of both, with its meaning. Instants and wall-clock times have none. */
export function commonType(a: LogicalType, b: LogicalType): LogicalType | undefined {
  if (sameType(a, b)) return a
  if (isExact(a) && isExact(b)) return commonExact(a, b)
  const [first, second] = a.kind <= b.kind ? [a, b] : [b, a]
  if (first.kind === 'float' && (second.kind === 'float' || (second.kind === 'integer' && second.bits <= 32)))
    return { kind: 'float', bits: 64 }
  if (first.kind === 'date' && second.kind === 'timestamp' && !second.nanoseconds) return second
  if (first.kind !== 'list' || second.kind !== 'list') return undefined
  const element = commonType(first.element, second.element)
  return element && { kind: 'list', element }
}

/** Whether a value that comes back unchanged from a cast to `to` has kept its meaning there. */
export function mayFit(from: LogicalType, to: LogicalType): boolean {
  if (from.kind === 'list' && to.kind === 'list') return mayFit(from.element, to.element)
  const wallClock = ({ kind }: LogicalType): boolean => kind === 'date' || kind === 'timestamp'
  if (isExact(from)) return isExact(to) || (from.kind === 'integer' && to.kind === 'float')
  return sameType(from, to) || (from.kind === 'float' && to.kind === 'float') || (wallClock(from) && wallClock(to))
}
