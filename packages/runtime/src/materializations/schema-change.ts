import type { Context } from '../context/context.ts'
import { columnNamed, missingColumns } from '../database/relations.ts'
import { fail } from '../errors.ts'
import type { Column } from '../values/column.ts'
import type { Relation } from '../values/relation.ts'

const policies = ['ignore', 'fail', 'append_new_columns', 'sync_all_columns'] as const
type Policy = (typeof policies)[number]

export function schemaChangePolicy(given: unknown): Policy {
  const policy = policies.find((name) => name === (given ?? 'ignore'))
  return policy ?? fail('config', `on_schema_change is ${JSON.stringify(given)}, and must be one of ${policies.join(', ')}.`)
}

export function retypedColumns(context: Context, sourceColumns: readonly Column[], targetColumns: readonly Column[]): Column[] {
  return sourceColumns.filter((column) => {
    const held = columnNamed(context, targetColumns, column.fields.name)
    return held && held.dataType !== column.dataType && !column.canExpandTo(held)
  })
}

/** Alters the target as `on_schema_change` says, and gives the columns to fill. */
export async function applySchemaChange(
  context: Context,
  policy: Policy,
  target: Relation,
  sourceColumns: Column[],
  targetColumns: Column[],
): Promise<Column[]> {
  if (policy === 'ignore') return targetColumns
  const added = missingColumns(context, sourceColumns, targetColumns)
  const removed = missingColumns(context, targetColumns, sourceColumns)
  const retyped = retypedColumns(context, sourceColumns, targetColumns)
  if (added.length + removed.length + retyped.length === 0) return sourceColumns

  if (policy === 'fail') {
    const changes = Object.entries({ 'new in the model': added, 'gone from the model': removed, 'of another type': retyped })
      .filter(([, columns]) => columns.length > 0)
      .map(([what, columns]) => `${what}: ${columns.map((column) => `${column.fields.name} (${column.dataType})`).join(', ')}`)
    fail('schema-change', `The model's columns differ from those of ${target.render()}. Columns ${changes.join('; ')}.`)
  }
  const sync = policy === 'sync_all_columns'
  await context.call('alter_relation_add_remove_columns', target, added, sync ? removed : null)
  if (sync) for (const column of retyped) await context.call('alter_column_type', target, column.fields.name, column.dataType)
  return sourceColumns
}
