// Changes to relations, made through dbt's macros and noted in the cache.
import type { Context } from '../context/context.ts'
import type { Column } from '../values/column.ts'
import type { Relation } from '../values/relation.ts'

export async function dropRelation(context: Context, relation: Relation): Promise<void> {
  const typed = relation.fields.type === null ? ((await context.database.find(relation)) ?? relation) : relation
  await context.call('drop_relation', typed)
  await context.database.noteDropped(relation)
}

export async function dropIfPresent(context: Context, relation: Relation): Promise<void> {
  const found = await context.database.find(relation)
  if (found) await dropRelation(context, found)
}

export async function renameRelation(context: Context, from: Relation, to: Relation): Promise<void> {
  const typed = from.fields.type === null ? ((await context.database.find(from)) ?? from) : from
  await context.call('rename_relation', typed, to)
  await context.database.cache.note(from.name, undefined)
  await context.database.noteCreated(to.with({ type: typed.kind }))
}

export async function createSchema(context: Context, relation: Relation): Promise<void> {
  await context.call('create_schema', relation.with({ identifier: null }))
  await context.database.commit()
}

/** It looks first, because even CREATE SCHEMA IF NOT EXISTS needs a privilege that many users lack. */
export function ensureSchema(context: Context, relation: Relation): Promise<void> {
  const { database } = context
  const { cache } = database
  const { name } = relation
  if (name.schema === undefined) return Promise.resolve()
  const key = cache.schemaKey(name)
  let ensured = cache.schemas.get(key)
  if (!ensured) {
    ensured = database.session().then(async ({ catalog }) => {
      const schemas = await catalog.listSchemas(name.database)
      if (!schemas.some((schema) => cache.key(schema) === cache.key(name.schema))) await createSchema(context, relation)
    })
    cache.schemas.set(key, ensured)
    ensured.catch(() => cache.schemas.delete(key))
  }
  return ensured
}

export function columnNamed(context: Context, columns: readonly Column[], name: string): Column | undefined {
  const exact = columns.find((column) => column.fields.name === name)
  if (exact || !context.dialect.names.ignoresCase.columns) return exact
  return columns.find((column) => column.fields.name.toLowerCase() === name.toLowerCase())
}

/** Those of `columns` that `others` lacks. */
export function missingColumns(context: Context, columns: readonly Column[], others: readonly Column[]): Column[] {
  return columns.filter((column) => !columnNamed(context, others, column.fields.name))
}

/** Lengthens the target's text columns where `source` has longer ones. Gives the target's columns as they then are. */
export async function expandColumnTypes(context: Context, source: readonly Column[], target: Relation): Promise<Column[]> {
  const columns = await context.database.columns(target)
  let changed = false
  for (const column of columns) {
    const wider = columnNamed(context, source, column.fields.name)
    if (!wider || !column.canExpandTo(wider)) continue
    await context.call('alter_column_type', target, column.fields.name, wider.dataType)
    changed = true
  }
  return changed ? context.database.columns(target) : columns
}
