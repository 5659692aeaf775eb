import { fail } from '../errors.ts'
import { getSlice } from '../values/access.ts'
import { Dict } from '../values/dict.ts'
import { joinBounded, repr, str } from '../values/printing.ts'
import { entriesOf, expectInt, expectText, flag, isMapping, isTruthy, iterate, lengthOf } from '../values/protocols.ts'
import { Tuple, Undefined, type Value } from '../values/value.ts'
import { toJson, unicodeEscape } from './json.ts'
import { methodOf, type Method } from './method.ts'
import { percentFormat } from './percent-format.ts'
import { optionalText } from './string-methods.ts'
import { capitalize, center, pad, replaceText, splitLines, strip } from './text.ts'

const filter = methodOf<Value>()
const entities: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' }

function escapeHtml(value: Value): string {
  return str(value).replace(/[&<>"']/g, (character) => entities[character] ?? character)
}

function quoteUrl(value: Value): string {
  return encodeURIComponent(str(value)).replace(
    /[!'()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  )
}

/** Python's `textwrap.wrap`, for one line. */
function wrap(line: string, width: number, breaksWords: boolean, breaksHyphens: boolean): string[] {
  if (width <= 0) fail('value', 'the width must be above 0')
  const chunks = line
    .split(breaksHyphens ? /(\s+)|(?<=\p{L}{2}-)(?=\p{L}-?\p{L})/u : /(\s+)/)
    .filter(Boolean)
    .reverse()
  const lines: string[] = []
  while (chunks.length > 0) {
    if (lines.length > 0 && chunks.at(-1)?.trim() === '') chunks.pop()
    let current = ''
    while (current.length + (chunks.at(-1)?.length ?? Infinity) <= width) current += chunks.pop() ?? ''
    const next = chunks.at(-1) ?? ''
    if (next.length > width && (breaksWords || current === '')) {
      const room = breaksWords ? width - current.length : next.length
      chunks.splice(-1, 1, ...[next.slice(room)].filter(Boolean))
      current += next.slice(0, room)
    }
    if (current.trim()) lines.push(current.trimEnd())
  }
  return lines
}

const unchanged = filter([], (value) => value)
const orDefault = filter(['default_value?', 'boolean?'], (value, fallback = '', ifFalse) =>
  value instanceof Undefined || (flag(ifFalse) && !isTruthy(value)) ? fallback : value,
)

export const textFilters: Record<string, Method<Value>> = {
  as_text: unchanged,
  as_bool: unchanged,
  as_number: unchanged,
  as_native: unchanged,
  default: orDefault,
  d: orDefault,
  string: filter([], str),
  safe: filter([], str),
  pprint: filter([], repr),
  escape: filter([], escapeHtml),
  e: filter([], escapeHtml),
  forceescape: filter([], escapeHtml),
  lower: filter([], (value) => str(value).toLowerCase()),
  upper: filter([], (value) => str(value).toUpperCase()),
  capitalize: filter([], (value) => capitalize(str(value))),
  title: filter([], (value) => str(value).replace(/[^-\s({[<]+/g, capitalize)),
  trim: filter(['chars?'], (value, chars) => strip(str(value), optionalText(chars), 'both')),
  center: filter(['width?'], (value, width) => center(str(value), expectInt(width, 80), ' ')),
  replace: filter(['old', 'new', 'count?'], (value, old, next, count) =>
    replaceText(str(value), str(old), str(next), expectInt(count, -1)),
  ),
  wordcount: filter([], (value) => str(value).match(/[\p{L}\p{N}_]+/gu)?.length ?? 0),
  format(value, args, kwargs) {
    if (args.length > 0 && kwargs.size > 0) fail('type', "format can't take positional and keyword arguments at the same time")
    return percentFormat(str(value), kwargs.size > 0 ? new Dict(kwargs) : new Tuple(args))
  },
  indent: filter(['width?', 'first?', 'blank?'], (value, width, first, blank) => {
    const prefix = typeof width === 'string' ? width : pad('', expectInt(width, 4), ' ', '<')
    const lines = splitLines(`${expectText(value)}\n`)
    return joinBounded(lines.entries(), '\n', ([index, line]) =>
      (index === 0 ? flag(first) : line !== '' || flag(blank)) ? prefix + line : line,
    )
  }),
  truncate: filter(['length?', 'killwords?', 'end?', 'leeway?'], (value, length, killWords, end, leeway) => {
    const [most, ending] = [expectInt(length, 255), expectText(end, '...')]
    if (most < ending.length) fail('value', `expected length >= ${ending.length}, got ${most}`)
    if (lengthOf(value) <= most + expectInt(leeway, 5)) return value
    const kept = expectText(getSlice(value, 0, most - ending.length, null))
    return (flag(killWords) ? kept : kept.replace(/ [^ ]*$/, '')) + ending
  }),
  wordwrap: filter(
    ['width?', 'break_long_words?', 'wrapstring?', 'break_on_hyphens?'],
    (value, width, words = true, newline, hyphens = true) => {
      const separator = expectText(newline, '\n')
      return joinBounded(splitLines(expectText(value)), separator, (line) =>
        joinBounded(wrap(line, expectInt(width, 79), flag(words), flag(hyphens)), separator, str),
      )
    },
  ),
  striptags: filter([], (value) => {
    const text = str(value)
      .replace(/<!--.*?-->|<[^>]*>/gs, '')
      .replace(/\s+/g, ' ')
      .trim()
      .replaceAll('&quot;', '"')
    return text.replace(
      /&[^;]{2,3};/g,
      (entity) => Object.keys(entities).find((character) => entities[character] === entity) ?? entity,
    )
  }),
  urlencode: filter([], (value) => {
    if (!isMapping(value) && !Array.isArray(value) && !(value instanceof Tuple)) return quoteUrl(value).replaceAll('%2F', '/')
    const pairs: Iterable<readonly Value[]> = isMapping(value) ? entriesOf(value) : iterate(value).map(iterate)
    return joinBounded(pairs, '&', (pair) => pair.map(quoteUrl).join('=').replaceAll('%20', '+'))
  }),
  xmlattr: filter(['autospace?'], (value, autospace = true) => {
    const pairs = Array.from(entriesOf(value)).filter(([, item]) => item !== null && !(item instanceof Undefined))
    const text = joinBounded(pairs, ' ', ([key, item]) => `${escapeHtml(key)}="${escapeHtml(item)}"`)
    return text && flag(autospace) ? ` ${text}` : text
  }),
  urlize: () => fail('unsupported', "The 'urlize' filter is not supported."),
  tojson: filter(['indent?'], (value, indent = null) =>
    toJson(value, {
      sortKeys: true,
      indent: indent === null ? undefined : typeof indent === 'string' ? indent : expectInt(indent),
    }).replace(/[<>&']/g, unicodeEscape),
  ),
}
