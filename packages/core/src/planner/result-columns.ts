import type { DuckDBType } from '@duckdb/node-api'
import { duckdbColumn } from '@dvt/adapter-kit'
import { type CatalogColumn, DvtError } from '@dvt/adapter-sdk'

import { quoteName } from '../compute/duckdb-sql.ts'

/** As DESCRIBE prints it. The API's own text calls JSON a VARCHAR. */
function printed(type: DuckDBType): string {
  if (type.alias === 'JSON') return 'JSON'
  if ('keyType' in type) return `MAP(${printed(type.keyType)}, ${printed(type.valueType)})`
  if ('valueType' in type) return `${printed(type.valueType)}[]`
  if ('entryTypes' in type) {
    return `STRUCT(${type.entryTypes.map((entry, index) => `${quoteName(type.entryNames[index] ?? '')} ${printed(entry)}`).join(', ')})`
  }
  return type.toString().replace(/^SQLNULL$/, '"NULL"')
}

export function boundColumns(columns: readonly { readonly name: string; readonly type: DuckDBType }[]): CatalogColumn[] {
  return columns.map(({ name, type }) => duckdbColumn(name, printed(type)))
}

/** Refuses a result that cannot become a table as it is. DuckDB would rename a repeated column without a word. */
export function requireLoadable(columns: readonly CatalogColumn[]): void {
  const seen = new Map<string, string>()
  for (const { name, inexact } of columns) {
    const first = seen.get(name.toLowerCase())
    if (first !== undefined) {
      const message =
        first === name ? `The result has two columns named ${name}.` : `Columns ${first} and ${name} differ only in case.`
      throw new DvtError({ code: 'DVT033', message, fix: 'Give one of them another name in the model.' })
    }
    seen.set(name.toLowerCase(), name)
    if (inexact === undefined) continue
    const fix = `Cast ${name} in the model, for example to varchar.`
    throw new DvtError({ code: 'DVT031', message: `Column ${name} cannot be loaded exactly: ${inexact}.`, fix })
  }
}
