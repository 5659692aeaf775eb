import { checkTextLength } from '../limits.ts'
import { Dict, PySet } from './dict.ts'
import { floatRepr } from './numbers.ts'
import { Float, HostObject, Tuple, type Value } from './value.ts'

const shortEscapes: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\', ' ': ' ' }

function quote(text: string): string {
  const escaped = text.replace(/[\\\p{C}\p{Z}]/gu, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16)
    return (
      shortEscapes[character] ??
      (code.length <= 2
        ? `\\x${code.padStart(2, '0')}`
        : code.length <= 4
          ? `\\u${code.padStart(4, '0')}`
          : `\\U${code.padStart(8, '0')}`)
    )
  })
  return text.includes("'") && !text.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`
}

export function str(value: Value): string {
  if (typeof value === 'string') return value
  return value instanceof HostObject && value.str !== HostObject.prototype.str ? value.str() : repr(value)
}

/** Joins as it goes, so that text past the limit is refused before the rest is made. */
export function joinBounded<T>(items: Iterable<T>, separator: string, print: (item: T) => string): string {
  let text: string | undefined
  for (const item of items) {
    text = text === undefined ? print(item) : text + separator + print(item)
    checkTextLength(text.length)
  }
  return text ?? ''
}

export function repr(value: Value): string {
  return reprWithin(value, [])
}

function reprWithin(value: Value, outer: readonly Value[]): string {
  if (value === null) return 'None'
  if (typeof value === 'string') return quote(value)
  if (typeof value === 'boolean') return value ? 'True' : 'False'
  if (typeof value === 'bigint') return String(value)
  if (typeof value === 'number') return Number.isSafeInteger(value) ? String(value) : floatRepr(value)
  if (value instanceof Float) return floatRepr(value.value)
  if (outer.includes(value)) return Array.isArray(value) ? '[...]' : '{...}'
  const within = [...outer, value]
  const inner = (item: Value): string => reprWithin(item, within)
  if (Array.isArray(value)) return `[${joinBounded(value, ', ', inner)}]`
  if (value.repr !== HostObject.prototype.repr) return value.repr()
  if (value instanceof Tuple) return `(${joinBounded(value.items, ', ', inner)}${value.items.length === 1 ? ',' : ''})`
  if (value instanceof Dict) return `{${joinBounded(value.entries(), ', ', ([key, item]) => `${inner(key)}: ${inner(item)}`)}}`
  if (value instanceof PySet) return value.length() === 0 ? 'set()' : `{${joinBounded(value.iterate(), ', ', inner)}}`
  return value.repr()
}
