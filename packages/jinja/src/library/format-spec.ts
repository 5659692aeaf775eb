import { fail } from '../errors.ts'
import { Decimal, fractionOf } from '../values/decimal.ts'
import { floatRepr, isNumeric, scaleAndRound, toBigInt, toNumber } from '../values/numbers.ts'
import { str } from '../values/printing.ts'
import { HostObject, isFloat, typeName, type Value } from '../values/value.ts'
import { pad } from './text.ts'

type Fraction = readonly [bigint, bigint]

const specPattern = /^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d+)?([,_])?(?:\.(\d+))?([bcdeEfFgGnosxX%])?$/su
const radixes: Readonly<Record<string, number>> = { b: 2, o: 8, d: 10, n: 10, x: 16, X: 16 }

function fixed(size: Fraction, places: number): string {
  const digits = scaleAndRound(size, places)
    .toString()
    .padStart(places + 1, '0')
  return places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`
}

/** The first `count` significant digits, and the power of ten of the first. */
function significant(size: Fraction, count: number): [string, number] {
  if (size[0] === 0n) return ['0'.repeat(count), 0]
  for (let exponent = size[0].toString().length - size[1].toString().length - 1; ; exponent++) {
    const digits = scaleAndRound(size, count - 1 - exponent).toString()
    if (digits.length <= count) return [digits, exponent]
  }
}

function scientific(size: Fraction, places: number): string {
  const [digits, exponent] = significant(size, places + 1)
  return `${digits.replace(/^(\d)(?=\d)/, '$1.')}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`
}

/** The `g` format. With no type letter a float keeps one decimal, and so turns scientific a digit sooner. */
function general(size: Fraction, count: number, keepsPoint: boolean): string {
  const [, exponent] = significant(size, count)
  const isFixed = exponent >= -4 && exponent < count - Number(keepsPoint)
  const text = (isFixed ? fixed(size, count - 1 - exponent) : scientific(size, count - 1)).replace(
    /(?:\.|(\.\d*?[1-9]))0*(?=e|$)/,
    '$1',
  )
  return keepsPoint && /^\d+$/.test(text) ? `${text}.0` : text
}

function unsignedDigits(value: Value, type: string, precision: number | undefined): string {
  const radix = radixes[type]
  if (radix !== undefined) {
    if (!isNumeric(value) || isFloat(value) || precision !== undefined)
      fail('value', `Format code '${type}' does not fit this ${typeName(value)}`)
    return toBigInt(value).toString(radix).replace('-', '')
  }
  if (type === '' && precision === undefined) return str(typeof value === 'boolean' ? Number(value) : value).replace(/^-/, '')
  const scaled =
    type === '%' && isNumeric(value)
      ? toNumber(value) * 100
      : type === '%' && value instanceof Decimal
        ? value.operate('*', 100, false)
        : value
  const fraction = fractionOf(scaled ?? null)
  if (!fraction) return floatRepr(Math.abs(Number(value)))
  const size: Fraction = [fraction[0] < 0n ? -fraction[0] : fraction[0], fraction[1]]
  if (/[fF%]/.test(type))
    return fixed(size, precision ?? (value instanceof Decimal ? Math.max(0, -value.exponent) : 6)) + (type === '%' ? '%' : '')
  return /[eE]/.test(type) ? scientific(size, precision ?? 6) : general(size, Math.max(1, precision ?? 6), type === '')
}

/** Python's `format(value, spec)`. */
export function formatValue(value: Value, spec: string): string {
  if (spec === '') return str(value)
  if (value instanceof HostObject && value.format) return value.format(spec)
  const [, fill, align, sign, alternate, zero, width = '0', grouping, digits, type = ''] =
    specPattern.exec(spec) ?? fail('value', `Invalid format specifier '${spec}'`)
  const precision = digits === undefined ? undefined : Number(digits)
  const filler = fill ?? zero ?? ' '
  if (typeof value === 'string') {
    if ((type !== '' && type !== 's') || sign || grouping) fail('value', `The format '${spec}' does not fit a str`)
    return pad(Array.from(value).slice(0, precision).join(''), Number(width), filler, align ?? '<')
  }
  if ((!isNumeric(value) && !(value instanceof Decimal)) || type === 's')
    return fail('type', `The format '${spec}' does not fit a ${typeName(value)}`)
  if (type === 'c') return pad(String.fromCodePoint(Number(value)), Number(width), filler, align ?? '>')
  const prefix =
    (str(value).startsWith('-') ? '-' : sign === '-' ? '' : (sign ?? '')) + (alternate && /[boxX]/.test(type) ? `0${type}` : '')
  let body = unsignedDigits(value, type, precision)
  if (/[EFGX]/.test(type)) body = body.toUpperCase()
  if (grouping) body = body.replace(/^\d+/, (whole) => whole.replace(/\B(?=(?:\d{3})+$)/g, grouping))
  const side = align ?? (zero ? '=' : '>')
  return side === '='
    ? prefix + pad(body, Number(width) - prefix.length, filler, '>')
    : pad(prefix + body, Number(width), filler, side)
}
