import { type CatalogColumn, DvtError, type TextValue } from '@dvt/adapter-sdk'

import type { ValueParser, WireColumn } from './driver.ts'
import { tsqlColumn } from './types.ts'

type Decoder = (buffer: Buffer, at: number, length: number, scale: number) => string

/** Days from 0001-01-01 and from 1900-01-01 to 1970-01-01. */
const [daysFromYear1, daysFrom1900] = [719_162, 25_567]

function scaled(unscaled: bigint, scale: number, negative = unscaled < 0n): string {
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0')
  return `${negative && unscaled !== 0n ? '-' : ''}${scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`}`
}

const twoDigits = (number: number): string => (number < 10 ? `0${number}` : String(number))

function day(sinceEpoch: number): string {
  const date = new Date(sinceEpoch * 86_400_000)
  return `${String(date.getUTCFullYear()).padStart(4, '0')}-${twoDigits(date.getUTCMonth() + 1)}-${twoDigits(date.getUTCDate())}`
}

function clock(ticks: number, scale: number): string {
  const fraction = ticks % 10 ** scale
  const seconds = (ticks - fraction) / 10 ** scale
  const whole = `${twoDigits(Math.floor(seconds / 3600))}:${twoDigits(Math.floor(seconds / 60) % 60)}:${twoDigits(seconds % 60)}`
  return fraction === 0 ? whole : `${whole}.${String(fraction).padStart(scale, '0').replace(/0+$/, '')}`
}

const decimal: Decoder = (buffer, at, length, scale) => {
  let unscaled = 0n
  for (let word = at + length - 4; word > at; word -= 4) unscaled = (unscaled << 32n) | BigInt(buffer.readUInt32LE(word))
  return scaled(unscaled, scale, buffer[at] === 0)
}

const money: Decoder = (buffer, at, length) => {
  const high = BigInt(buffer.readInt32LE(at))
  return scaled(length === 4 ? high : (high << 32n) + BigInt(buffer.readUInt32LE(at + 4)), 4)
}

/** A `datetime` counts in 1/300 of a second, and is shown to the nearest millisecond. */
const datetime: Decoder = (buffer, at, length) =>
  length === 4
    ? `${day(buffer.readUInt16LE(at) - daysFrom1900)} ${clock(buffer.readUInt16LE(at + 2) * 60, 0)}`
    : `${day(buffer.readInt32LE(at) - daysFrom1900)} ${clock(Math.round((buffer.readUInt32LE(at + 4) * 10) / 3), 3)}`

const date: Decoder = (buffer, at) => day(buffer.readUIntLE(at, 3) - daysFromYear1)
const time: Decoder = (buffer, at, length, scale) => clock(buffer.readUIntLE(at, length), scale)
const datetime2: Decoder = (buffer, at, length, scale) =>
  `${date(buffer, at + length - 3, 3, 0)} ${time(buffer, at, length - 3, scale)}`

/** By the driver's name for the type, with its size where no byte gives it. */
const decoders = new Map<string, readonly [Decoder, number?]>([
  ['DecimalN', [decimal]],
  ['NumericN', [decimal]],
  ['MoneyN', [money]],
  ['Money', [money, 8]],
  ['SmallMoney', [money, 4]],
  ['DateTimeN', [datetime]],
  ['DateTime', [datetime, 8]],
  ['SmallDateTime', [datetime, 4]],
  ['Date', [date]],
  ['Time', [time]],
  ['DateTime2', [datetime2]],
  // The time is in UTC, and the offset follows it.
  ['DateTimeOffset', [(buffer, at, length, scale) => `${datetime2(buffer, at, length - 2, scale)}+00`]],
])

const exactConnections = new WeakSet<object>()
const wrapped = new WeakSet<ValueParser>()

/**
 * The driver makes doubles of decimals and `Date`s of times, and has no setting for either. So for the connection that has these
 * `options`, those types are decoded from the wire's bytes into text.
 */
export function readExactly(parser: ValueParser, options: object): void {
  exactConnections.add(options)
  if (wrapped.has(parser)) return
  wrapped.add(parser)
  const original = parser.readValue
  parser.readValue = (buffer, offset, column, ofConnection) => {
    const [decode, size] = decoders.get(column.type.name) ?? []
    const [start, length] = size === undefined ? [offset + 1, buffer[offset] ?? 0] : [offset, size]
    // The original also reads a NULL, and asks for more bytes when a value is cut by the end of a packet.
    if (!decode || length === 0 || start + length > buffer.length || !exactConnections.has(ofConnection)) {
      return original(buffer, offset, column, ofConnection)
    }
    return { value: decode(buffer, start, length, column.scale ?? 0), offset: start + length }
  }
}

export function valueText(value: unknown, { type, colName }: WireColumn): TextValue {
  if (value === null) return null
  if (typeof value === 'string') {
    if (type.name === 'UniqueIdentifier') return value.toLowerCase()
    if (!/\p{Surrogate}/u.test(value)) return value
    throw new DvtError({
      code: 'DVT031',
      message: `Column ${colName || 'of text'} holds half of a UTF-16 surrogate pair, which is no character.`,
      fix: 'Repair the value, or read it through a view that casts it to varbinary.',
    })
  }
  if (Buffer.isBuffer(value)) return value.toString('hex')
  if (decoders.has(type.name)) throw new Error(`The driver decoded a ${type.name} itself, and may have rounded it.`)
  if (value instanceof Date) return value.toISOString()
  return Object.is(value, -0) ? '-0' : `${value as number | boolean}`
}

const sizedNames: Readonly<Record<string, Readonly<Record<number, string>>>> = {
  IntN: { 1: 'tinyint', 2: 'smallint', 4: 'int', 8: 'bigint' },
  FloatN: { 4: 'real', 8: 'float' },
  MoneyN: { 4: 'smallmoney', 8: 'money' },
  DateTimeN: { 4: 'smalldatetime', 8: 'datetime' },
}

export function resultColumn({ colName, type, dataLength = -1, precision, scale }: WireColumn): CatalogColumn {
  const name = sizedNames[type.name]?.[dataLength] ?? type.name.replace(/N$/, '').replace('Variant', 'sql_variant').toLowerCase()
  return tsqlColumn(colName, { name, bytes: dataLength === 0xffff ? -1 : dataLength, precision, scale })
}
