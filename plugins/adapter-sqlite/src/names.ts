import { defineDialect, type Names } from '@dvt/adapter-sdk'

// SQLite's keywords, apart from those that it takes as a name wherever one can stand.
const reservedWords = `add all alter and as autoincrement between case cast check collate commit constraint create cross current_date
  current_time current_timestamp default deferrable delete distinct drop else escape except exists false filter foreign from full glob
  group having if in index indexed inner insert intersect into is isnull join left like limit match natural not nothing notnull null on or
  order outer over primary raise recursive references regexp returning right select set table then to transaction true union unique
  update using values when where window with`

export const sqliteNames: Names = defineDialect({
  names: {
    folds: 'none',
    reservedWords,
    ignoresCase: { relations: true, columns: true },
    maxLength: { size: 1024, unit: 'bytes' },
    hasDatabases: false,
  },
}).names

/** SQLite ignores the case of ASCII letters only. */
export function sameName(first: string, second: string): boolean {
  const fold = (name: string): string => name.replace(/[A-Z]+/g, (run) => run.toLowerCase())
  return fold(first) === fold(second)
}
