// YAML 1.1's scalars as PyYAML reads them, since dbt does: `yes` is true but `y` is text, `010` is 8, and `1e3` is text.
import { DvtError } from '@dvt/adapter-sdk'
import { Float, float, int, parseDate, parseDateTime, type Value } from '@dvt/jinja'
import { FAILSAFE_SCHEMA, Type } from 'js-yaml'

function scalar(
  name: string,
  pattern: RegExp,
  construct: (text: string) => unknown,
  dump: ConstructorParameters<typeof Type>[1] = {},
): Type {
  const resolve = (text: string | null): boolean => pattern.test(text ?? '')
  return new Type(`tag:yaml.org,2002:${name}`, { kind: 'scalar', resolve, construct, ...dump })
}

function toInteger(text: string): number | bigint {
  const digits = text.replace(/^[-+]|_/g, '')
  const size = digits.includes(':')
    ? digits.split(':').reduce((total, part) => total * 60n + BigInt(part), 0n)
    : BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits)
  return int(text.startsWith('-') ? -size : size)
}

function toFloat(text: string): Value {
  const digits = text.replace(/^[-+]|_/g, '').toLowerCase()
  const size = digits === '.inf' ? Infinity : digits.split(':').reduce((total, part) => total * 60 + Number(part), 0)
  return float(text.startsWith('-') ? -size : size)
}

function floatText(value: unknown): string {
  const size = value instanceof Float ? value.value : Number(value)
  if (!Number.isFinite(size)) return Number.isNaN(size) ? '.nan' : size > 0 ? '.inf' : '-.inf'
  return String(size).replace(/^(-?\d+)(e|$)/, '$1.0$2')
}

/** A date that does not exist, such as 0000-00-00, stays text. */
function toMoment(text: string): Value {
  try {
    return text.length === 10 ? parseDate(text) : parseDateTime(text.replace(/\s+(?=[-+Z])/, ''))
  } catch (error) {
    if (error instanceof DvtError) return text
    throw error
  }
}

const integers = /^[-+]?(?:0b_*[01][01_]*|0x_*[\da-fA-F][\da-fA-F_]*|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/
const floats =
  /^(?:[-+]?\d[\d_]*\.[\d_]*(?:[eE][-+]\d+)?|\.\d[\d_]*(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/
const booleans = /^(?:yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF)$/
const moments = /^\d{4}-\d\d-\d\d(?:[Tt ]\d\d:\d\d:\d\d(?:\.\d*)?(?: *(?:Z|[-+]\d\d(?::\d\d)?))?)?$/

export const yamlSchema = FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar('null', /^(?:~|null|Null|NULL|)$/, () => null, { predicate: (value) => value === null, represent: () => 'null' }),
    scalar('bool', booleans, (text) => /^(?:y|t|on)/i.test(text), {
      predicate: (value) => typeof value === 'boolean',
      represent: String,
    }),
    scalar('int', integers, toInteger, {
      predicate: (value) => Number.isSafeInteger(value) || typeof value === 'bigint',
      represent: String,
    }),
    scalar('float', floats, toFloat, {
      predicate: (value) => typeof value === 'number' || value instanceof Float,
      represent: floatText,
    }),
    scalar('timestamp', moments, toMoment),
    scalar('merge', /^<<$/, (text) => text),
  ],
})
