import { styleText } from 'node:util'

import { counted, type Entry } from './entry.ts'
import { colours, type Format, printable } from './formats.ts'

const marks = { good: '✓', warn: '!', bad: '✗' } as const

/** For a person at a terminal: no clock, and one line for each node as it ends. */
export function compactFormat(width: number, coloured: boolean): Format {
  const paint = (style: Parameters<typeof styleText>[0], text: string): string =>
    coloured ? styleText(style, text, { validateStream: false }) : text
  return ({ text, tag, tone, result }: Entry) => {
    if (!result || tag === undefined)
      return printable(text).replace(/^.*/, (first) => (tone ? paint(colours[tone], first) : first))
    const { node, status, movement, rowsAffected, seconds } = result
    const isTest = node.resourceType === 'test' || node.resourceType === 'unit_test'
    const rows = movement?.route && rowsAffected !== undefined ? `${counted(rowsAffected, 'row')} to ${node.target}` : undefined
    const outcome = printable(rows ?? tag.replace(/ in [\d.]+s$/, ''))
    const figures = [isTest ? '' : (movement?.path ?? node.path ?? ''), status === 'skipped' ? '' : `${seconds.toFixed(2)}s`]
      .filter(Boolean)
      .join('  ')
    const name = printable(node.name).padEnd(width - outcome.length - figures.length - 6)
    return `${tone ? paint(colours[tone], marks[tone]) : '-'} ${name}  ${tone === 'good' || !tone ? outcome : paint(colours[tone], outcome)}  ${paint('dim', figures)}`
  }
}
