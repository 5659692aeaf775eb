import { fail } from '../errors.ts'
import { boundedText, checkTextLength } from '../limits.ts'
import { joinBounded } from '../values/printing.ts'
import { codePoints } from '../values/protocols.ts'

export function strip(text: string, characters: string | undefined, side: 'start' | 'end' | 'both'): string {
  if (characters === undefined) return side === 'both' ? text.trim() : side === 'start' ? text.trimStart() : text.trimEnd()
  const points = Array.from(text)
  const isKept = (point: string): boolean => !characters.includes(point)
  if (!points.some(isKept)) return ''
  return points
    .slice(side === 'end' ? 0 : points.findIndex(isKept), side === 'start' ? undefined : points.findLastIndex(isKept) + 1)
    .join('')
}

/** At most `most` splits, or all if it is negative. With no separator, on runs of white space. */
export function split(text: string, separator: string | undefined, most: number): string[] {
  if (separator === '') fail('value', 'empty separator')
  if (separator !== undefined) {
    const parts = text.split(separator)
    return most < 0 || parts.length <= most ? parts : [...parts.slice(0, most), parts.slice(most).join(separator)]
  }
  const words: string[] = []
  for (const word of text.matchAll(/\S+/g)) {
    if (words.length === most) return [...words, text.slice(word.index)]
    words.push(word[0])
  }
  return words
}

export function reverseText(text: string): string {
  return Array.from(text).reverse().join('')
}

export function splitLines(text: string, keepEnds = false): string[] {
  // oxlint-disable-next-line no-control-regex
  const parts = text.split(/(\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029])/)
  const lines = parts.flatMap((part, index) => (index % 2 === 0 ? [keepEnds ? part + (parts[index + 1] ?? '') : part] : []))
  return parts.at(-1) === '' ? lines.slice(0, -1) : lines
}

export function replaceText(text: string, old: string, replacement: string, count: number): string {
  if (!text.includes(old)) return text
  const parts = old === '' ? ['', ...Array.from(text), ''] : text.split(old)
  const replaced = count < 0 ? parts.length : count + 1
  const head = joinBounded(parts.slice(0, replaced), replacement, (part) => part)
  return boundedText([head, ...parts.slice(replaced)].join(old))
}

export function capitalize(text: string): string {
  return text.toLowerCase().replace(/^./su, (first) => first.toUpperCase())
}

/** `align` is a format specification's `<`, `>` or `^`. */
export function pad(text: string, width: number, fill: string, align: string): string {
  checkTextLength(width)
  const missing = Math.max(0, width - codePoints(text).length)
  const left = align === '<' ? 0 : align === '^' ? Math.floor(missing / 2) : missing
  return fill.repeat(left) + text + fill.repeat(missing - left)
}

/** Python's `center` puts an odd space on the left when the width is odd, unlike its `^` format. */
export function center(text: string, width: number, fill: string): string {
  const missing = width - codePoints(text).length
  return pad(missing > 0 && missing & width & 1 ? fill + text : text, width, fill, '^')
}
