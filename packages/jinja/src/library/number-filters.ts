import { fail } from '../errors.ts'
import { Decimal, fractionOf } from '../values/decimal.ts'
import { isNumeric, scaleAndRound, toBigInt, toNumber, truncate, floorDivide, zeroLike } from '../values/numbers.ts'
import { applyOperator, applySign } from '../values/operators.ts'
import { str } from '../values/printing.ts'
import { expectInt, flag, given } from '../values/protocols.ts'
import { float, int, isFloat, typeName, Undefined, type Value } from '../values/value.ts'
import { formatValue } from './format-spec.ts'
import { methodOf, type Method } from './method.ts'

const filter = methodOf<Value>()
const floatText = /^[+-]?(?:(?:\d(?:_?\d)*(?:\.(?:\d(?:_?\d)*)?)?|\.\d(?:_?\d)*)(?:e[+-]?\d+)?|inf(?:inity)?|nan)$/i

function readFloat(value: Value): number | undefined {
  if (value instanceof Undefined) value.fail()
  if (isNumeric(value)) return toNumber(value)
  const text = typeof value === 'string' ? value.trim() : value instanceof Decimal ? value.str() : ''
  return floatText.test(text) ? Number(text.replaceAll('_', '').replace(/inf(?:inity)?/i, 'Infinity')) : undefined
}

function readInt(value: Value, base: number): Value | undefined {
  const fraction = fractionOf(value)
  if (fraction) return int(fraction[0] / fraction[1])
  const prefix = { 2: '0b', 8: '0o', 16: '0x' }[base] ?? ''
  const [, sign, digits] =
    (typeof value === 'string' && new RegExp(`^([+-]?)(?:${prefix})?([\\da-z](?:_?[\\da-z])*)$`, 'i').exec(value.trim())) || []
  const figures = Array.from(digits?.replaceAll('_', '') ?? '', (digit) => parseInt(digit, base))
  if (digits && !figures.some(Number.isNaN)) {
    return int(figures.reduce((total, figure) => total * BigInt(base) + BigInt(figure), 0n) * (sign === '-' ? -1n : 1n))
  }
  const approximate = readFloat(value)
  return approximate !== undefined && Number.isFinite(approximate) ? truncate(approximate) : undefined
}

function roundToEven(value: Value, places: number): Value {
  if (value instanceof Decimal) return value.round(places)
  if (!isNumeric(value)) return fail('type', `a ${typeName(value)} cannot be rounded`)
  const fraction = fractionOf(value)
  if (!fraction) return value
  const rounded = new Decimal(scaleAndRound(fraction, places), -places)
  if (!isFloat(value)) return places >= 0 ? int(toBigInt(value)) : int(rounded.fraction()[0])
  return float(Number(rounded.str()) || zeroLike(toNumber(value)))
}

export const numberFilters: Record<string, Method<Value>> = {
  abs: filter([], (value) => applySign(str(value).startsWith('-') ? '-' : '+', value)),
  int: filter(['default?', 'base?'], (value, fallback, base) => readInt(value, expectInt(base, 10)) ?? given(fallback, 0)),
  float: filter(['default?'], (value, fallback) => {
    const number = readFloat(value)
    return number === undefined ? given(fallback, float(0)) : float(number)
  }),
  round: filter(['precision?', 'method?'], (value, precision, method = 'common') => {
    const places = expectInt(precision, 0)
    if (method === 'common') return roundToEven(value, places)
    if (method !== 'floor' && method !== 'ceil') return fail('value', 'method must be common, ceil or floor')
    const scale = applyOperator('**', 10, places)
    const [top, bottom] = fractionOf(applyOperator('*', value, scale)) ?? fail('type', `a ${typeName(value)} cannot be rounded`)
    return applyOperator('/', int(method === 'floor' ? floorDivide(top, bottom) : -floorDivide(-top, bottom)), scale)
  }),
  filesizeformat: filter(['binary?'], (value, binary) => {
    const bytes = readFloat(value) ?? fail('value', `'${str(value)}' is not a number`)
    const base = flag(binary) ? 1024 : 1000
    if (bytes < base) return bytes === 1 ? '1 Byte' : `${Math.trunc(bytes)} Bytes`
    let power = 1
    while (power < 8 && bytes >= base ** (power + 1)) power++
    const letter = (flag(binary) ? 'KMGTPEZY' : 'kMGTPEZY').charAt(power - 1)
    return `${formatValue(float(bytes / base ** power), '.1f')} ${letter}${flag(binary) ? 'i' : ''}B`
  }),
}
