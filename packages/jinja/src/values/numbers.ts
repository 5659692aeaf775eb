import { fail } from '../errors.ts'
import { limits } from '../limits.ts'
import { Float, float, int, isFloat, type Value } from './value.ts'

export type Numeric = number | bigint | boolean | Float

export function isNumeric(value: Value): value is Numeric {
  return typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint' || value instanceof Float
}

export function toNumber(value: Numeric): number {
  return value instanceof Float ? value.value : Number(value)
}

export function negate(value: Numeric): Value {
  if (typeof value === 'bigint') return int(-value)
  return isFloat(value) ? float(-toNumber(value)) : 0 - toNumber(value)
}

/** Zero with the sign of `value`: Python prints -0.0. */
export function zeroLike(value: number): number {
  return value < 0 || Object.is(value, -0) ? -0 : 0
}

export function truncate(value: number): number | bigint {
  return Number.isFinite(value)
    ? int(BigInt(Math.trunc(value)))
    : fail('value', `cannot convert float ${floatRepr(value)} to integer`)
}

export function floorDivide(left: bigint, right: bigint): bigint {
  return left / right - (left % right !== 0n && left < 0n !== right < 0n ? 1n : 0n)
}

/** The nearest integer to a fraction with a positive denominator; a tie goes to the even one. */
export function roundHalfEven(numerator: bigint, denominator: bigint): bigint {
  const floor = floorDivide(numerator, denominator)
  const excess = 2n * (numerator - floor * denominator) - denominator
  return excess > 0n || (excess === 0n && floor % 2n !== 0n) ? floor + 1n : floor
}

export function powerOfTen(exponent: number): bigint {
  checkBits(exponent * 3.33)
  return 10n ** BigInt(exponent)
}

/** A finite float as the fraction that it exactly is. */
export function exactFraction(value: number): [bigint, bigint] {
  let denominator = 1n
  let scaled = value
  for (; !Number.isInteger(scaled); scaled *= 2) denominator *= 2n
  return [BigInt(scaled), denominator]
}

/** A fraction times 10^places, rounded. `toFixed` will not do: it rounds ties up, where Python rounds them to even. */
export function scaleAndRound([numerator, denominator]: readonly [bigint, bigint], places: number): bigint {
  return places >= 0
    ? roundHalfEven(numerator * powerOfTen(places), denominator)
    : roundHalfEven(numerator, denominator * powerOfTen(-places))
}

export function floatRepr(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf'
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0'
  const size = Math.abs(value)
  if (size >= 1e16 || size < 1e-4) return value.toExponential().replace(/e([+-])(\d)$/, 'e$10$2')
  return Number.isInteger(value) ? `${value}.0` : String(value)
}

function checkBits(bits: number): void {
  if (bits > limits.integerBits) fail('limit', `An integer would have more than ${limits.integerBits} bits.`)
}

function bitLength(value: bigint): number {
  return (value < 0n ? -value : value).toString(2).length
}

function integerArithmetic(operator: string, left: bigint, right: bigint): bigint {
  switch (operator) {
    case '+':
      return left + right
    case '-':
      return left - right
    case '*':
      checkBits(bitLength(left) + bitLength(right))
      return left * right
    case '//':
      return floorDivide(left, right)
    case '%':
      return left - right * floorDivide(left, right)
    default:
      checkBits((bitLength(left) - 1) * Number(right))
      return left ** right
  }
}

function floatArithmetic(operator: string, left: number, right: number): number {
  switch (operator) {
    case '+':
      return left + right
    case '-':
      return left - right
    case '*':
      return left * right
    case '/':
      return left / right
    case '//':
      return Math.round((left - floatArithmetic('%', left, right)) / right) || zeroLike(left / right)
    case '%': {
      const rest = left % right
      if (rest === 0) return right < 0 ? -0 : 0
      return rest < 0 === right < 0 ? rest : rest + right
    }
    default: {
      const power = left ** right
      return Number.isFinite(power) || !Number.isFinite(left + right)
        ? power
        : fail('value', 'the power is not a real number in range')
    }
  }
}

export function arithmetic(operator: string, left: Numeric, right: Numeric): Value {
  const [x, y] = [toNumber(left), toNumber(right)]
  if (y === 0 && (operator === '/' || operator === '//' || operator === '%')) fail('value', 'division by zero')
  if (operator === '/' && (typeof left === 'bigint' || typeof right === 'bigint') && !isFloat(left) && !isFloat(right)) {
    // Divided first and rounded after: a big int has no exact float.
    const places = 40 + String(toBigInt(right)).length
    return float(Number(`${(toBigInt(left) * powerOfTen(places)) / toBigInt(right)}e-${places}`))
  }
  if (isFloat(left) || isFloat(right) || operator === '/' || (operator === '**' && y < 0))
    return float(floatArithmetic(operator, x, y))
  if (typeof left === 'number' && typeof right === 'number' && operator !== '**' && operator !== '//') {
    const result = floatArithmetic(operator, x, y)
    // Adding 0 turns -0, which no int is, into 0.
    if (Number.isSafeInteger(result)) return result + 0
  }
  return int(integerArithmetic(operator, toBigInt(left), toBigInt(right)))
}

export function toBigInt(value: Numeric): bigint {
  return typeof value === 'bigint' ? value : BigInt(truncate(toNumber(value)))
}
