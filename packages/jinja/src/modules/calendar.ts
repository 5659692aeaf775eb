import { fail } from '../errors.ts'

/** Year, month, day, hour, minute, second and microsecond. */
export type Fields = readonly [number, number, number, number, number, number, number]

export const fieldNames = ['year', 'month', 'day', 'hour', 'minute', 'second', 'microsecond'] as const
export const second = 1_000_000n
export const day = 86_400n * second

const months = 'January February March April May June July August September October November December'.split(' ')
const weekdays = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ')
const shorthands: Readonly<Record<string, string>> = {
  F: '%Y-%m-%d',
  T: '%H:%M:%S',
  R: '%H:%M',
  D: '%m/%d/%y',
  x: '%m/%d/%y',
  X: '%H:%M:%S',
  c: '%a %b %e %H:%M:%S %Y',
}

export const padded = (value: number | bigint, width = 2): string => String(value).padStart(width, '0')
export const modulo = (value: bigint, unit: bigint): bigint => ((value % unit) + unit) % unit
const asUtc = (wall: bigint): Date => new Date(Number((wall - modulo(wall, second)) / 1000n))

/** A wall-clock time is held as microseconds since 1970, as if it were UTC. */
export function fieldsOf(wall: bigint): Fields {
  const at = asUtc(wall)
  return [
    at.getUTCFullYear(),
    at.getUTCMonth() + 1,
    at.getUTCDate(),
    at.getUTCHours(),
    at.getUTCMinutes(),
    at.getUTCSeconds(),
    Number(modulo(wall, second)),
  ]
}

export function wallOf(fields: readonly number[]): bigint {
  const [year = 1900, month = 1, date = 1, hour = 0, minute = 0, seconds = 0, micros = 0] = fields
  const at = new Date(0)
  at.setUTCFullYear(year, month - 1, date)
  const wall = BigInt(at.setUTCHours(hour, minute, seconds) || 0) * 1000n + BigInt(micros)
  const isReal = fieldsOf(wall).every((field, index) => field === (fields[index] ?? field))
  return isReal ? wall : fail('value', `There is no such date or time: ${fields.join(', ')}`)
}

/** Monday is 1. */
export const isoWeekday = (wall: bigint): number => asUtc(wall).getUTCDay() || 7
const dayOfYear = (wall: bigint): number => Number((wall - wallOf([fieldsOf(wall)[0]])) / day) + 1

/** The ISO year and week are those of the week's Thursday. */
export function isoCalendar(wall: bigint): [number, number, number] {
  const thursday = wall + BigInt(4 - isoWeekday(wall)) * day
  return [fieldsOf(thursday)[0], Math.ceil(dayOfYear(thursday) / 7), isoWeekday(wall)]
}

export function formatOffset(offset: bigint | undefined, separator: string): string {
  if (offset === undefined) return ''
  const size = (offset < 0n ? -offset : offset) / second
  return `${offset < 0n ? '-' : '+'}${padded(size / 3600n)}${separator}${padded((size / 60n) % 60n)}${size % 60n ? separator + padded(size % 60n) : ''}`
}

const expand = (format: string): string => format.replace(/%(.)/g, (whole, code: string) => shorthands[code] ?? whole)

export function strftime(format: string, wall: bigint, offset: bigint | undefined, zoneName: () => string): string {
  const [year, month, date, hour, minute, seconds, micros] = fieldsOf(wall)
  const [isoYear, isoWeek, weekday] = isoCalendar(wall)
  const [monthName = '', dayName = ''] = [months[month - 1], weekdays[weekday % 7]]
  const week = (daysIn: number): string => padded(Math.floor((dayOfYear(wall) + 6 - daysIn) / 7))
  // prettier-ignore
  const parts: Readonly<Record<string, string | number>> = {
    Y: year, y: padded(year % 100), m: padded(month), d: padded(date), e: String(date).padStart(2), j: padded(dayOfYear(wall), 3),
    H: padded(hour), I: padded(hour % 12 || 12), p: hour < 12 ? 'AM' : 'PM', M: padded(minute), S: padded(seconds), f: padded(micros, 6),
    B: monthName, b: monthName.slice(0, 3), A: dayName, a: dayName.slice(0, 3), u: weekday, w: weekday % 7, G: isoYear, V: padded(isoWeek),
    U: week(weekday % 7), W: week(weekday - 1), z: formatOffset(offset, ''), s: Math.floor(Number(wall / 1000n) / 1000), '%': '%',
  }
  return expand(format).replace(/%(-?)(.)/g, (whole, bare: string, code: string) => {
    const text = code === 'Z' ? zoneName() : String(parts[code] ?? whole)
    return bare ? text.replace(/^[0 ]+(?=.)/, '') : text
  })
}

export function parseOffset(text: string | undefined): bigint | undefined {
  if (text === undefined) return undefined
  const [hours = '0', minutes = '0', seconds = '0'] = text.match(/\d\d/g) ?? []
  return (BigInt(hours) * 3600n + BigInt(minutes) * 60n + BigInt(seconds)) * second * (text.startsWith('-') ? -1n : 1n)
}

export const offsetPattern = String.raw`Z|[+-]\d\d(?::?\d\d){0,2}`
const named = (names: string[]): string => names.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join('|')
// prettier-ignore
const directives: Readonly<Record<string, string>> = {
  Y: '\\d{4}', y: '\\d\\d', m: '1[0-2]|0?[1-9]', d: '3[01]|[12]\\d|0?[1-9]', j: '\\d{1,3}', H: '2[0-3]|[01]?\\d', I: '1[0-2]|0?[1-9]', p: '[ap]m',
  M: '[0-5]?\\d', S: '[0-5]?\\d', f: '\\d{1,6}', b: named(months), B: named(months), a: named(weekdays), A: named(weekdays), z: offsetPattern, Z: 'UTC|GMT', '%': '%',
}

export function strptime(text: string, format: string): { wall: bigint; offset: bigint | undefined } {
  const codes: string[] = []
  const pattern = format.replace(/%(.)|\s+|\W/g, (whole, code: string | undefined) => {
    if (code === undefined) return whole.trim() ? `\\${whole}` : '\\s+'
    codes.push(code)
    return `(${directives[code] ?? fail('unsupported', `strptime does not read '%${code}'.`)})`
  })
  const match =
    new RegExp(`^${pattern}$`, 'i').exec(text) ?? fail('value', `time data '${text}' does not match format '${format}'`)
  const {
    Y,
    y,
    m,
    b,
    B = b,
    d = 1,
    j = 1,
    H = 0,
    I,
    p,
    M = 0,
    S = 0,
    f = '',
    z,
  } = Object.fromEntries(codes.map((code, index) => [code, match[index + 1]]))
  const year = y ? Number(y) + (Number(y) < 69 ? 2000 : 1900) : (Y ?? 1900)
  const month = B ? months.findIndex((name) => name.toLowerCase().startsWith(B.toLowerCase())) + 1 : (m ?? 1)
  const hour = I ? (Number(I) % 12) + (p?.toLowerCase() === 'pm' ? 12 : 0) : H
  return {
    wall: wallOf([year, month, d, hour, M, S, f.padEnd(6, '0')].map(Number)) + (BigInt(j) - 1n) * day,
    offset: parseOffset(z),
  }
}
