// DuckDB folds `current_date - 30` to a constant while it plans. The filter that a source gets and the one that DuckDB applies later
// must see the same moment, so both instances read the clock through these macros.

const clockFunctions = {
  now: 'TIMESTAMPTZ',
  get_current_timestamp: 'TIMESTAMPTZ',
  transaction_timestamp: 'TIMESTAMPTZ',
  current_localtimestamp: 'TIMESTAMP',
  current_date: 'DATE',
  today: 'DATE',
}

const pinnable = `(?:${Object.keys(clockFunctions).join('|')}|current_timestamp|localtimestamp)`
const readsClock = new RegExp(String.raw`\b${pinnable}\b`, 'i')

/** Between a function's name and its parenthesis. */
const gap = String.raw`"?(?:\s|/\*[^]*?\*/|--.*\n)*`

/** What folds to a constant too, but may differ between the two instances. */
const unpinned = new RegExp(
  [
    String.raw`\b(?:current_time|localtime|current_localtime|get_current_time|current_(?:catalog|database|schemas?|query\w*))\b`,
    String.raw`\b(?:age|ago|getvariable|current_setting|txid_current|current_\w+_id|in_search_path|stats)(?=${gap}\()`,
    String.raw`\b(?:main|system|pg_catalog)${gap}\.${gap}"?${pinnable}\b`,
  ].join('|'),
  'i',
)

export function pinClock(sql: string, now: Date): readonly string[] {
  if (!readsClock.test(sql)) return []
  const instant = `TIMESTAMP '${now.toISOString().slice(0, -1)}'`
  return Object.entries(clockFunctions).map(
    ([name, type]) => `CREATE OR REPLACE TEMP MACRO "${name}"() AS CAST(${instant} AS ${type})`,
  )
}

export function unpinnedFunction(sql: string): string | undefined {
  return unpinned.exec(sql)?.[0]
}
