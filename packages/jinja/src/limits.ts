import { fail } from './errors.ts'

/** Set far above what real projects need. docs/templates.md states each. */
export const limits = {
  callDepth: 200,
  nesting: 200,
  range: 100_000,
  steps: 10_000_000,
  textLength: 64_000_000,
  items: 5_000_000,
  integerBits: 65_536,
} as const

export function checkTextLength(length: number): void {
  if (length > limits.textLength) fail('limit', `A string would be longer than ${limits.textLength} characters.`)
}

export function checkItemCount(count: number): void {
  if (count > limits.items) fail('limit', `A collection would hold more than ${limits.items} items.`)
}

export function boundedText(text: string): string {
  checkTextLength(text.length)
  return text
}
