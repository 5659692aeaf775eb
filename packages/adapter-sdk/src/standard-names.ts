import type { Names } from './dialect.ts'

/** What `Names` is made from. Any member of `Names` may also be given outright. */
export interface NameRules extends Partial<Names> {
  /** The character around a quoted name, doubled inside it. Default: `"`. */
  readonly quoteCharacter?: string
  /** What the engine does to an unquoted name. Default: `lower`. */
  readonly folds?: 'lower' | 'upper' | 'none'
  /** Words that need quotes, in lower case and separated by white space. Default: unknown, so every name is quoted. */
  readonly reservedWords?: string
}

// Engines fold ASCII only, whereas toLowerCase would also change É.
const folders = {
  lower: (name: string): string => name.replace(/[A-Z]+/g, (run) => run.toLowerCase()),
  upper: (name: string): string => name.replace(/[a-z]+/g, (run) => run.toUpperCase()),
  none: (name: string): string => name,
}

export function standardNames(rules: NameRules = {}): Names {
  const mark = rules.quoteCharacter ?? '"'
  const quote = rules.quote ?? ((name: string): string => `${mark}${name.split(mark).join(mark + mark)}${mark}`)
  const fold = rules.fold ?? folders[rules.folds ?? 'lower']
  const reserved = rules.reservedWords === undefined ? undefined : new Set(rules.reservedWords.split(/\s+/))
  const isPlain = (name: string): boolean =>
    reserved !== undefined && /^[A-Za-z_]\w*$/.test(name) && fold(name) === name && !reserved.has(name.toLowerCase())
  return {
    quote,
    quoteIfNeeded: rules.quoteIfNeeded ?? ((name) => (isPlain(name) ? name : quote(name))),
    fold,
    ignoresCase: rules.ignoresCase ?? { relations: false, columns: false },
    maxLength: rules.maxLength ?? { size: 128, unit: 'characters' },
    hasDatabases: rules.hasDatabases ?? true,
    quotedByDefault: rules.quotedByDefault ?? true,
  }
}
