import { fail } from '../errors.ts'
import { hostFunction } from '../values/host.ts'
import { flag } from '../values/protocols.ts'
import { HostObject, type Value } from '../values/value.ts'
import { day, formatOffset, parseOffset } from './calendar.ts'
import { expectMoment, Moment } from './moment.ts'

/** A time zone: a fixed offset, or a name in the time zone database that Node carries. */
export class Zone extends HostObject {
  readonly typeName = 'timezone'
  readonly name: string
  private readonly fixed: bigint | undefined
  private readonly formats = new Map<string, Intl.DateTimeFormat>()

  constructor(name: string, fixed?: bigint) {
    super()
    this.name = name
    this.fixed = fixed
  }

  private describe(instant: bigint, timeZoneName: 'longOffset' | 'short'): string {
    const format = this.formats.get(timeZoneName) ?? new Intl.DateTimeFormat('en-US', { timeZone: this.name, timeZoneName })
    this.formats.set(timeZoneName, format)
    return format.formatToParts(Number(instant / 1000n)).find((part) => part.type === 'timeZoneName')?.value ?? ''
  }

  offsetAt(instant: bigint): bigint {
    return this.fixed ?? parseOffset(this.describe(instant, 'longOffset').slice(3)) ?? 0n
  }

  /** A time that a change of clocks repeats or skips is taken as standard time, as pytz does, unless `isDst`. */
  offsetOfWall(wall: bigint, isDst = false): bigint {
    const [before, after] = [this.offsetAt(wall - day), this.offsetAt(wall + day)]
    const fits = (offset: bigint): boolean => this.offsetAt(wall - offset) === offset
    if (fits(before) !== fits(after)) return fits(before) ? before : after
    return before < after === isDst ? after : before
  }

  abbreviation(instant: bigint): string {
    return this.fixed === undefined ? this.describe(instant, 'short') : this.name
  }

  override getAttribute(name: string): Value | undefined {
    if (name === 'normalize') return hostFunction(name, ['dt'], (moment) => expectMoment(moment).inZone(this))
    if (name !== 'localize') return name === 'zone' ? this.name : undefined
    return hostFunction(name, ['dt', 'is_dst?'], (moment, isDst) => {
      const { wall, zone } = expectMoment(moment)
      return zone
        ? fail('value', 'Not naive datetime (tzinfo is already set)')
        : new Moment('datetime', wall, this, this.offsetOfWall(wall, flag(isDst)))
    })
  }

  override equals(other: Value): boolean {
    return other instanceof Zone && other.name === this.name
  }

  override repr(): string {
    return this.name
  }
}

export function fixedZone(offset: bigint): Zone {
  return new Zone(offset === 0n ? 'UTC' : `UTC${formatOffset(offset, ':')}`, offset)
}

export function namedZone(name: string): Zone {
  if (name.toUpperCase() === 'UTC') return fixedZone(0n)
  const zone = new Zone(name)
  try {
    zone.offsetAt(0n)
  } catch {
    fail('value', `Unknown time zone '${name}'`)
  }
  return zone
}

export function optionalZone(value: Value | undefined): Zone | undefined {
  return value === undefined || value === null
    ? undefined
    : value instanceof Zone
      ? value
      : fail('type', 'tzinfo must be None or a time zone')
}
