import { fail } from '../errors.ts'
import { Dict, PySet } from './dict.ts'
import { isNumeric, toNumber, type Numeric } from './numbers.ts'
import { expectText, iterate } from './protocols.ts'
import { HostObject, Tuple, typeName, type Value } from './value.ts'

function compareNumbers(left: Numeric, right: Numeric): number {
  const x = typeof left === 'bigint' ? left : toNumber(left)
  const y = typeof right === 'bigint' ? right : toNumber(right)
  return x < y ? -1 : x > y ? 1 : x <= y ? 0 : NaN
}

function sameItems(left: readonly Value[], right: readonly Value[]): boolean {
  return left.length === right.length && left.every((item, index) => equals(item, right[index] ?? null))
}

export function equals(left: Value, right: Value): boolean {
  if (left instanceof HostObject && left.equals) return left.equals(right)
  if (right instanceof HostObject && right.equals) return right.equals(left)
  if (left === right) return true
  if (typeof left === 'string' || left === null) return false
  if (isNumeric(left)) return isNumeric(right) && compareNumbers(left, right) === 0
  if (Array.isArray(left)) return Array.isArray(right) && sameItems(left, right)
  if (left instanceof Tuple) return right instanceof Tuple && sameItems(left.items, right.items)
  if (left instanceof PySet) return right instanceof PySet && equals(left.members, right.members)
  if (!(left instanceof Dict && right instanceof Dict) || left.size !== right.size) return false
  return Array.from(left.entries()).every(([key, value]) => right.has(key) && equals(value, right.get(key) ?? null))
}

function compareItems(left: readonly Value[], right: readonly Value[]): number {
  const index = left.findIndex((item, at) => at < right.length && !equals(item, right[at] ?? null))
  return index < 0 ? left.length - right.length : compare(left[index] ?? null, right[index] ?? null)
}

/** Negative, zero or positive; NaN if neither comes first and they are not equal. */
export function compare(left: Value, right: Value): number {
  if (typeof left === 'string' && typeof right === 'string') return left < right ? -1 : Number(left > right)
  if (isNumeric(left) && isNumeric(right)) return compareNumbers(left, right)
  if (Array.isArray(left) && Array.isArray(right)) return compareItems(left, right)
  if (left instanceof Tuple && right instanceof Tuple) return compareItems(left.items, right.items)
  if (left instanceof PySet && right instanceof PySet) {
    const isNested = left.iterate().every((item) => right.contains(item)) || right.iterate().every((item) => left.contains(item))
    return isNested ? left.length() - right.length() : NaN
  }
  const forward = left instanceof HostObject ? left.compare?.(right) : undefined
  if (forward !== undefined) return forward
  const backward = right instanceof HostObject ? right.compare?.(left) : undefined
  return -(backward ?? fail('type', `'${typeName(left)}' and '${typeName(right)}' cannot be ordered`))
}

function contains(container: Value, item: Value): boolean {
  if (typeof container === 'string') return container.includes(expectText(item))
  if (container instanceof HostObject && container.contains) return container.contains(item)
  return iterate(container).some((member) => equals(member, item))
}

export function holds(operator: string, left: Value, right: Value): boolean {
  switch (operator) {
    case '==':
      return equals(left, right)
    case '!=':
      return !equals(left, right)
    case 'in':
      return contains(right, left)
    case 'not in':
      return !contains(right, left)
    case '<':
      return compare(left, right) < 0
    case '<=':
      return compare(left, right) <= 0
    case '>':
      return compare(left, right) > 0
    default:
      return compare(left, right) >= 0
  }
}

/** A stable sort, in either direction. */
export function sortBy(items: readonly Value[], key: (item: Value) => Value, reverse: boolean): Value[] {
  return items
    .map((item) => ({ item, key: key(item) }))
    .sort((left, right) => (reverse ? compare(right.key, left.key) : compare(left.key, right.key)))
    .map(({ item }) => item)
}
