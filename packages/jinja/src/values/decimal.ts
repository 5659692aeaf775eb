import { fail } from '../errors.ts'
import { exactFraction, isNumeric, powerOfTen, scaleAndRound, toBigInt, toNumber } from './numbers.ts'
import { HostObject, isFloat, type Value } from './value.ts'

/** The significant digits of Python's default context. */
const precision = 28

function digitsOf(value: bigint): string {
  return (value < 0n ? -value : value).toString()
}

/** Python's Decimal: coefficient × 10^exponent. It keeps trailing zeros, so 1.50 prints as it was read. */
export class Decimal extends HostObject {
  readonly typeName = 'Decimal'
  readonly coefficient: bigint
  readonly exponent: number

  constructor(coefficient: bigint, exponent: number) {
    super()
    this.coefficient = coefficient
    this.exponent = exponent
  }

  fraction(): [bigint, bigint] {
    return this.exponent >= 0
      ? [this.coefficient * powerOfTen(this.exponent), 1n]
      : [this.coefficient, powerOfTen(-this.exponent)]
  }

  round(places: number): Decimal {
    return new Decimal(scaleAndRound(this.fraction(), places), -places)
  }

  /** Rounded to the precision that every result of arithmetic has. */
  inContext(): Decimal {
    const excess = digitsOf(this.coefficient).length - precision
    return excess > 0 ? this.round(-this.exponent - excess).inContext() : this
  }

  private withoutZeros(upToExponent: number): Decimal {
    let { coefficient, exponent } = this
    for (; exponent < upToExponent && coefficient % 10n === 0n; exponent++) coefficient /= 10n
    return new Decimal(coefficient, exponent)
  }

  private calculate(operator: string, other: Decimal): Decimal | undefined {
    if (operator === '*') return new Decimal(this.coefficient * other.coefficient, this.exponent + other.exponent)
    if (operator === '**') {
      const power = Number(other.coefficient)
      if (other.exponent !== 0 || Math.abs(power) > 1000) return undefined
      const raised = new Decimal(this.coefficient ** BigInt(Math.abs(power)), this.exponent * Math.abs(power))
      return power < 0 ? new Decimal(1n, 0).calculate('/', raised) : raised
    }
    const exponent = Math.min(this.exponent, other.exponent)
    const left = this.coefficient * powerOfTen(this.exponent - exponent)
    const right = other.coefficient * powerOfTen(other.exponent - exponent)
    if (operator === '+' || operator === '-') return new Decimal(operator === '+' ? left + right : left - right, exponent)
    if (right === 0n) fail('value', 'division by zero')
    if (operator !== '/') return operator === '//' ? new Decimal(left / right, 0) : new Decimal(left % right, exponent)
    const shift = precision + 1 + digitsOf(right).length
    const scaled = left * powerOfTen(shift)
    if (scaled % right === 0n) return new Decimal(scaled / right, -shift).withoutZeros(this.exponent - other.exponent)
    // A last digit of 1 stands for the remainder, so that rounding never sees a false tie.
    return new Decimal((scaled / right) * 10n + (left < 0n === right < 0n ? 1n : -1n), -shift - 1)
  }

  override operate(operator: string, other: Value, reflected: boolean): Value | undefined {
    const operand =
      other instanceof Decimal ? other : isNumeric(other) && !isFloat(other) ? new Decimal(toBigInt(other), 0) : undefined
    return operand && (reflected ? operand.calculate(operator, this) : this.calculate(operator, operand))?.inContext()
  }

  override compare(other: Value): number | undefined {
    if (isNumeric(other) && isFloat(other) && !Number.isFinite(toNumber(other))) return -toNumber(other)
    const theirs = fractionOf(other)
    const [numerator, denominator] = this.fraction()
    return theirs && Number(numerator * theirs[1] - theirs[0] * denominator)
  }

  override equals(other: Value): boolean {
    return this.compare(other) === 0
  }

  override hashKey(): string {
    return this.coefficient === 0n ? '0' : this.round(Math.max(0, -this.exponent)).withoutZeros(0).str()
  }

  override isTruthy(): boolean {
    return this.coefficient !== 0n
  }

  /** A number if one holds it exactly, else its text. */
  override toJs(): number | string {
    return String(Number(this.str())) === this.hashKey() ? Number(this.str()) : this.str()
  }

  override str(): string {
    const sign = this.coefficient < 0n ? '-' : ''
    const digits = digitsOf(this.coefficient)
    const adjusted = this.exponent + digits.length - 1
    if (this.exponent > 0 || adjusted < -6)
      return `${sign}${digits.replace(/^(\d)(?=\d)/, '$1.')}E${adjusted < 0 ? '' : '+'}${adjusted}`
    const padded = digits.padStart(1 - this.exponent, '0')
    return this.exponent === 0 ? sign + digits : `${sign}${padded.slice(0, this.exponent)}.${padded.slice(this.exponent)}`
  }

  override repr(): string {
    return `Decimal('${this.str()}')`
  }
}

/** Any finite number as an exact fraction. */
export function fractionOf(value: Value): [bigint, bigint] | undefined {
  if (value instanceof Decimal) return value.fraction()
  if (!isNumeric(value)) return undefined
  if (!isFloat(value)) return [toBigInt(value), 1n]
  return Number.isFinite(toNumber(value)) ? exactFraction(toNumber(value)) : undefined
}

/** A Decimal from its text. NaN and the infinities become floats. */
export function decimal(text: string): Decimal | number {
  if (/^(?:NaN|[+-]?Infinity)$/.test(text)) return Number(text)
  const [, whole, fraction = '', exponent = '0'] = /^([+-]?(?=\.?\d)\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(text.trim()) ?? []
  if (whole === undefined) fail('value', `'${text}' is not a decimal number`)
  return new Decimal(BigInt(whole + fraction), Number(exponent) - fraction.length)
}
