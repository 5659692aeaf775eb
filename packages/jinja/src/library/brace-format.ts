import { fail } from '../errors.ts'
import { checkTextLength } from '../limits.ts'
import { getAttribute, getItem } from '../values/access.ts'
import { repr, str } from '../values/printing.ts'
import { given } from '../values/protocols.ts'
import { Undefined, type Kwargs, type Value } from '../values/value.ts'
import { formatValue } from './format-spec.ts'

const fieldPattern = /\{\{|\}\}|\{([^{}!:]*)(?:!([rsa]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[{}]/g

/** Python's `str.format`. */
export function braceFormat(template: string, args: readonly Value[], kwargs: Kwargs): string {
  let nextIndex = 0
  let length = 0
  const resolveField = (field: string): Value => {
    const head = /^[^.[]*/.exec(field)?.[0] ?? ''
    let value = head === '' ? args[nextIndex++] : /^\d+$/.test(head) ? args[Number(head)] : kwargs.get(head)
    if (value === undefined) return fail('value', `format() was given no argument for '{${field}}'`)
    for (const [, attribute, key = ''] of field.slice(head.length).matchAll(/\.([^.[]+)|\[([^\]]+)\]/g)) {
      const found: Value | undefined = attribute
        ? getAttribute(value, attribute)
        : getItem(value, /^\d+$/.test(key) ? Number(key) : key)
      value = given(found, new Undefined(`'${field}' is undefined`))
    }
    return value
  }
  const expand = (text: string): string =>
    text.replace(fieldPattern, (whole, field: string | undefined, conversion: string | undefined, spec: string | undefined) => {
      if (field === undefined)
        return whole.length === 2 ? whole.charAt(0) : fail('value', `Single '${whole}' encountered in format string`)
      const value = resolveField(field)
      const formatted = formatValue(
        conversion === undefined ? value : conversion === 's' ? str(value) : repr(value),
        expand(spec ?? ''),
      )
      checkTextLength((length += formatted.length))
      return formatted
    })
  return expand(template)
}
