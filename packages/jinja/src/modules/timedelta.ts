import { fail } from '../errors.ts'
import { fractionOf } from '../values/decimal.ts'
import { hostFunction } from '../values/host.ts'
import { floorDivide, roundHalfEven } from '../values/numbers.ts'
import { float, HostObject, int, type Value } from '../values/value.ts'
import { day, modulo, padded, second } from './calendar.ts'

export class TimeDelta extends HostObject {
  readonly typeName = 'timedelta'
  readonly micros: bigint

  constructor(micros: bigint) {
    super()
    this.micros = micros
  }

  private parts(): { days: number; seconds: number; microseconds: number } {
    const { micros } = this
    return {
      days: Number(floorDivide(micros, day)),
      seconds: Number(modulo(micros, day) / second),
      microseconds: Number(modulo(micros, second)),
    }
  }

  override getAttribute(name: string): Value | undefined {
    if (name === 'total_seconds') return hostFunction(name, [], () => float(Number(this.micros) / 1e6))
    return name === 'days' || name === 'seconds' || name === 'microseconds' ? this.parts()[name] : undefined
  }

  override operate(operator: string, other: Value, reflected: boolean): Value | undefined {
    const { micros } = this
    const [top, bottom] = other instanceof TimeDelta ? [other.micros, 1n] : (fractionOf(other) ?? [])
    if (top === undefined || bottom === undefined || (reflected && operator !== '*')) return undefined
    if (top === 0n && /[/%]/.test(operator)) fail('value', 'division by zero')
    if (other instanceof TimeDelta) {
      if (operator === '+' || operator === '-') return new TimeDelta(operator === '+' ? micros + top : micros - top)
      if (operator === '%') return new TimeDelta(modulo(micros, top))
      return operator === '/'
        ? float(Number(micros) / Number(top))
        : operator === '//'
          ? int(floorDivide(micros, top))
          : undefined
    }
    if (operator === '*') return new TimeDelta(roundHalfEven(micros * top, bottom))
    if (operator === '/')
      return new TimeDelta(top < 0n ? roundHalfEven(-micros * bottom, -top) : roundHalfEven(micros * bottom, top))
    return operator === '//' ? new TimeDelta(floorDivide(micros * bottom, top)) : undefined
  }

  override compare(other: Value): number | undefined {
    return other instanceof TimeDelta ? Number(this.micros - other.micros) : undefined
  }

  override equals(other: Value): boolean {
    return this.compare(other) === 0
  }

  override hashKey(): string {
    return String(this.micros)
  }

  override isTruthy(): boolean {
    return this.micros !== 0n
  }

  override str(): string {
    const { days, seconds, microseconds } = this.parts()
    const clock = `${Math.floor(seconds / 3600)}:${padded(Math.floor(seconds / 60) % 60)}:${padded(seconds % 60)}`
    return `${days ? `${days} day${Math.abs(days) === 1 ? '' : 's'}, ` : ''}${clock}${microseconds ? `.${padded(microseconds, 6)}` : ''}`
  }

  override repr(): string {
    const parts = Object.entries(this.parts()).filter(([, amount]) => amount !== 0)
    return `datetime.timedelta(${parts.map((part) => part.join('=')).join(', ') || 0})`
  }
}

const units = [day, second, 1n, 1000n, 60n * second, 3600n * second, 7n * day]

export const timedelta = hostFunction(
  'timedelta',
  ['days?', 'seconds?', 'microseconds?', 'milliseconds?', 'minutes?', 'hours?', 'weeks?'],
  (...amounts) => {
    let micros = 0n
    for (const [index, unit] of units.entries()) {
      const [top, bottom] = fractionOf(amounts[index] ?? 0) ?? fail('type', 'timedelta() takes numbers')
      micros += roundHalfEven(top * unit, bottom)
    }
    return new TimeDelta(micros)
  },
)
