import type { Connection, Names, RelationName } from '@dvt/adapter-sdk'

import { sameName } from '../compute/duckdb-sql.ts'
import type { Existing } from './replacement.ts'

/** What has the target's name now, if anything does. */
export async function findExisting(target: RelationName, names: Names, { catalog }: Connection): Promise<Existing | undefined> {
  const columns = await catalog.columns(target)
  if (columns.length === 0) return undefined
  const { database, schema, identifier } = target
  const listed = schema === undefined ? [] : await catalog.listRelations({ database, schema })
  const found = listed.find((other) =>
    names.ignoresCase.relations ? sameName(other.identifier, identifier) : other.identifier === identifier,
  )
  return { relation: { ...target, kind: found?.kind ?? 'table' }, columns }
}
