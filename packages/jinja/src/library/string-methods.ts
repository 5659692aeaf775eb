import { fail } from '../errors.ts'
import { getSlice } from '../values/access.ts'
import { Dict } from '../values/dict.ts'
import { joinBounded, str } from '../values/printing.ts'
import { entriesOf, expectInt, expectText, flag, iterate, lengthOf } from '../values/protocols.ts'
import { Tuple, type Value } from '../values/value.ts'
import { braceFormat } from './brace-format.ts'
import { methodOf, methods, type Method } from './method.ts'
import { capitalize, center, pad, replaceText, reverseText, split, splitLines, strip } from './text.ts'

const method = methodOf<string>()

export function optionalText(value: Value | undefined): string | undefined {
  return value === undefined || value === null ? undefined : expectText(value)
}

function between(text: string, start: Value = null, end: Value = null): string {
  return start === null && end === null ? text : (getSlice(text, start, end, null) as string)
}

function finder(from: 'indexOf' | 'lastIndexOf', mustFind: boolean): Method<string> {
  return method(['sub', 'start?', 'end?'], (text, sub, start, end) => {
    const part = between(text, start, end)
    const index = expectInt(start, 0) > text.length ? -1 : part[from](expectText(sub))
    if (index < 0) return mustFind ? fail('value', 'substring not found') : -1
    return lengthOf(between(text, 0, expectInt(start, 0))) + lengthOf(part.slice(0, index))
  })
}

function affixTest(test: 'startsWith' | 'endsWith'): Method<string> {
  return method(['affix', 'start?', 'end?'], (text, affix, start, end) =>
    (affix instanceof Tuple ? affix.items : [affix]).some((option) => between(text, start, end)[test](expectText(option))),
  )
}

function partitioner(from: 'indexOf' | 'lastIndexOf'): Method<string> {
  return method(['sep'], (text, sep) => {
    const separator = expectText(sep) || fail('value', 'empty separator')
    const index = text[from](separator)
    if (index < 0) return new Tuple(from === 'indexOf' ? [text, '', ''] : ['', '', text])
    return new Tuple([text.slice(0, index), separator, text.slice(index + separator.length)])
  })
}

const matches = (pattern: RegExp): Method<string> => method([], (text) => pattern.test(text))
const title = (text: string): string => text.replace(/\p{Cased}+/gu, capitalize)
export const isLower = (text: string): boolean => text === text.toLowerCase() && text !== text.toUpperCase()
export const isUpper = (text: string): boolean => text === text.toUpperCase() && text !== text.toLowerCase()

export const stringMethods = methods<string>({
  lower: method([], (text) => text.toLowerCase()),
  upper: method([], (text) => text.toUpperCase()),
  casefold: method([], (text) => text.toUpperCase().toLowerCase()),
  capitalize: method([], capitalize),
  title: method([], title),
  swapcase: method([], (text) =>
    text.replace(/\p{Cased}/gu, (letter) => (isLower(letter) ? letter.toUpperCase() : letter.toLowerCase())),
  ),
  strip: method(['chars?'], (text, chars) => strip(text, optionalText(chars), 'both')),
  lstrip: method(['chars?'], (text, chars) => strip(text, optionalText(chars), 'start')),
  rstrip: method(['chars?'], (text, chars) => strip(text, optionalText(chars), 'end')),
  split: method(['sep?', 'maxsplit?'], (text, sep, most) => split(text, optionalText(sep), expectInt(most, -1))),
  rsplit: method(['sep?', 'maxsplit?'], (text, sep, most) => {
    const separator = optionalText(sep)
    return split(reverseText(text), separator && reverseText(separator), expectInt(most, -1))
      .map(reverseText)
      .reverse()
  }),
  splitlines: method(['keepends?'], (text, keepEnds) => splitLines(text, flag(keepEnds))),
  partition: partitioner('indexOf'),
  rpartition: partitioner('lastIndexOf'),
  join: method(['iterable'], (text, items) => joinBounded(iterate(items), text, expectText)),
  replace: method(['old', 'new', 'count?'], (text, old, next, count) =>
    replaceText(text, expectText(old), expectText(next), expectInt(count, -1)),
  ),
  startswith: affixTest('startsWith'),
  endswith: affixTest('endsWith'),
  removeprefix: method(['prefix'], (text, prefix) =>
    text.startsWith(expectText(prefix)) ? text.slice(expectText(prefix).length) : text,
  ),
  removesuffix: method(['suffix'], (text, suffix) =>
    text.endsWith(expectText(suffix)) ? text.slice(0, text.length - expectText(suffix).length) : text,
  ),
  find: finder('indexOf', false),
  rfind: finder('lastIndexOf', false),
  index: finder('indexOf', true),
  rindex: finder('lastIndexOf', true),
  count: method(['sub', 'start?', 'end?'], (text, sub, start, end) =>
    sub === '' ? lengthOf(between(text, start, end)) + 1 : between(text, start, end).split(expectText(sub)).length - 1,
  ),
  ljust: method(['width', 'fillchar?'], (text, width, fill) => pad(text, expectInt(width), expectText(fill, ' '), '<')),
  rjust: method(['width', 'fillchar?'], (text, width, fill) => pad(text, expectInt(width), expectText(fill, ' '), '>')),
  center: method(['width', 'fillchar?'], (text, width, fill) => center(text, expectInt(width), expectText(fill, ' '))),
  zfill: method(['width'], (text, width) => {
    const sign = /^[+-]/.test(text) ? text.charAt(0) : ''
    return sign + pad(text.slice(sign.length), expectInt(width) - sign.length, '0', '>')
  }),
  expandtabs: method(['tabsize?'], (text, tabsize) => {
    const size = expectInt(tabsize, 8)
    return text.replace(/([^\t\r\n]*)\t/g, (_, run: string) =>
      size > 0 ? pad(run, (Math.floor(lengthOf(run) / size) + 1) * size, ' ', '<') : run,
    )
  }),
  maketrans: method(['x', 'y?', 'z?'], (_, from, to, dropped = '') => {
    const pairs =
      to === undefined
        ? Array.from(entriesOf(from))
        : iterate(from).map((key, index) => [key, iterate(to)[index] ?? null] as const)
    const all = [...pairs, ...iterate(dropped).map((key) => [key, null] as const)]
    return new Dict(all.map(([key, value]) => [typeof key === 'string' ? (key.codePointAt(0) ?? 0) : key, value]))
  }),
  translate: method(['table'], (text, table) => {
    const lookup = new Dict(entriesOf(table))
    return joinBounded(text, '', (character) => {
      const found = lookup.get(character.codePointAt(0) ?? 0)
      return found === undefined ? character : typeof found === 'number' ? String.fromCodePoint(found) : expectText(found, '')
    })
  }),
  format: braceFormat,
  format_map: method(['mapping'], (text, mapping) =>
    braceFormat(text, [], new Map(Array.from(entriesOf(mapping), ([key, value]) => [str(key), value]))),
  ),
  isalpha: matches(/^\p{L}+$/u),
  isalnum: matches(/^[\p{L}\p{N}]+$/u),
  isdecimal: matches(/^\p{Nd}+$/u),
  isdigit: matches(/^[\p{Nd}²³¹⁰⁴-⁹₀-₉]+$/u),
  isnumeric: matches(/^\p{N}+$/u),
  isspace: matches(/^\s+$/),
  isascii: matches(/^\p{ASCII}*$/u),
  isprintable: matches(/^(?: |[^\p{C}\p{Z}])*$/u),
  isidentifier: matches(/^[\p{ID_Start}_]\p{ID_Continue}*$/u),
  islower: method([], isLower),
  isupper: method([], isUpper),
  istitle: method([], (text) => /\p{Cased}/u.test(text) && text === title(text)),
})
