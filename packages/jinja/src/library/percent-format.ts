import { fail } from '../errors.ts'
import { checkTextLength } from '../limits.ts'
import { getItem } from '../values/access.ts'
import { fractionOf } from '../values/decimal.ts'
import { repr, str } from '../values/printing.ts'
import { expectInt, isMapping } from '../values/protocols.ts'
import { int, Tuple, typeName, Undefined, type Value } from '../values/value.ts'
import { formatValue } from './format-spec.ts'
import { pad } from './text.ts'

const fieldPattern = /%(?:\(([^)]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/gs

function convert(value: Value, flags: string, width: number, precision: number | undefined, type: string): string {
  const align = flags.includes('-') ? '<' : '>'
  if (/[sra]/.test(type))
    return pad(
      Array.from(type === 's' ? str(value) : repr(value))
        .slice(0, precision)
        .join(''),
      width,
      ' ',
      align,
    )
  if (type === 'c') return pad(typeof value === 'string' ? value : String.fromCodePoint(expectInt(value)), width, ' ', align)
  if (!/[diuoxXeEfFgG]/.test(type)) fail('value', `unsupported format character '${type}'`)
  const [numerator, denominator] =
    fractionOf(value) ?? fail('type', `%${type} format: a number is required, not ${typeName(value)}`)
  const sign = flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : ''
  const spec = `${align === '<' ? '<' : ''}${sign}${flags.includes('#') ? '#' : ''}${flags.includes('0') && align === '>' ? '0' : ''}${width || ''}`
  if (/[eEfFgG]/.test(type)) return formatValue(value, `${spec}.${precision ?? 6}${type}`)
  const [whole, code] = [int(numerator / denominator), /[iu]/.test(type) ? 'd' : type]
  if (precision === undefined) return formatValue(whole, spec + code)
  return pad(formatValue(whole, `${sign}0${precision + Number(whole < 0 || sign !== '')}${code}`), width, ' ', align)
}

/** Python's `template % values`. */
export function percentFormat(template: string, values: Value): string {
  const queue = values instanceof Tuple ? [...values.items] : [values]
  const take = (): Value => (queue.length > 0 ? (queue.shift() ?? null) : fail('type', 'not enough arguments for format string'))
  let length = 0
  const text = template.replace(
    fieldPattern,
    (_, key: string | undefined, flags: string, width: string, digits: string | undefined, type: string) => {
      if (type === '%') return '%'
      const size = width === '*' ? expectInt(take()) : Number(width)
      const precision = digits === undefined ? undefined : digits === '*' ? expectInt(take()) : Number(digits)
      const value =
        key === undefined ? take() : isMapping(values) ? getItem(values, key) : fail('type', 'format requires a mapping')
      if (value === undefined) fail('value', `the mapping has no key '${key}'`)
      const converted = convert(value, flags, size, precision, type)
      checkTextLength((length += converted.length))
      return converted
    },
  )
  // Python lets anything that can be subscripted go unused, in case it is a mapping.
  const mayGoUnused = isMapping(values) || Array.isArray(values) || values instanceof Undefined
  return queue.length > 0 && !mayGoUnused ? fail('type', 'not all arguments converted during string formatting') : text
}
