import { fail } from '../errors.ts'
import { percentFormat } from '../library/percent-format.ts'
import { boundedText, checkItemCount, checkTextLength } from '../limits.ts'
import { arithmetic, isNumeric, negate } from './numbers.ts'
import { HostObject, isInt, Tuple, typeName, type Value } from './value.ts'

function repeat(sequence: Value, times: Value): Value | undefined {
  if (!isInt(times) && typeof times !== 'boolean') return undefined
  const count = Math.max(0, Number(times))
  if (typeof sequence === 'string') {
    checkTextLength(sequence.length * count)
    return sequence && sequence.repeat(count)
  }
  const items = sequence instanceof Tuple ? sequence.items : sequence
  if (!Array.isArray(items)) return undefined
  checkItemCount(items.length * count)
  const repeated = Array.from({ length: items.length * count }, (_, index) => items[index % items.length] as Value)
  return sequence instanceof Tuple ? new Tuple(repeated) : repeated
}

function joinItems(left: readonly Value[], right: readonly Value[]): Value[] {
  checkItemCount(left.length + right.length)
  return left.concat(right)
}

export function applyOperator(operator: string, left: Value, right: Value): Value {
  if (isNumeric(left) && isNumeric(right)) return arithmetic(operator, left, right)
  if (operator === '+') {
    if (typeof left === 'string' && typeof right === 'string') return boundedText(left + right)
    if (Array.isArray(left) && Array.isArray(right)) return joinItems(left, right)
    if (left instanceof Tuple && right instanceof Tuple) return new Tuple(joinItems(left.items, right.items))
  }
  if (operator === '%' && typeof left === 'string') return percentFormat(left, right)
  return (
    (operator === '*' ? (repeat(left, right) ?? repeat(right, left)) : undefined) ??
    (left instanceof HostObject ? left.operate?.(operator, right, false) : undefined) ??
    (right instanceof HostObject ? right.operate?.(operator, left, true) : undefined) ??
    fail('type', `unsupported operand types for ${operator}: '${typeName(left)}' and '${typeName(right)}'`)
  )
}

export function applySign(sign: string, value: Value): Value {
  if (isNumeric(value)) return sign === '-' ? negate(value) : typeof value === 'boolean' ? Number(value) : value
  const signed = value instanceof HostObject ? value.operate?.('*', sign === '-' ? -1 : 1, false) : undefined
  return signed ?? fail('type', `bad operand type for unary ${sign}: '${typeName(value)}'`)
}
