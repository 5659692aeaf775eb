import { Dict, iterate, str, type Value } from '@dvt/jinja'

import type { Context } from '../context/context.ts'
import { missingColumns } from '../database/relations.ts'
import { applySchemaChange, retypedColumns, schemaChangePolicy } from '../materializations/schema-change.ts'
import { Column } from '../values/column.ts'
import { dict, field } from '../values/convert.ts'
import { asRelation } from '../values/relation.ts'
import { macro, type Builtins } from './builtin.ts'

function columns(value: Value): Column[] {
  return iterate(value).filter((item) => item instanceof Column)
}

function newTypes(context: Context, source: readonly Column[], target: readonly Column[]): Value[] {
  return retypedColumns(context, source, target).map((column) =>
    dict({ column_name: column.fields.name, new_type: column.dataType }),
  )
}

export const schemaChangeMacros: Builtins = {
  incremental_validate_on_schema_change: macro(
    ['on_schema_change', 'default'],
    (_, policy, fallback) => (policy === null ? fallback : schemaChangePolicy(str(policy))),
    { default: 'ignore' },
  ),
  diff_column_data_types: macro(['source_columns', 'target_columns'], (context, source, target) =>
    newTypes(context, columns(source), columns(target)),
  ),
  check_for_schema_changes: macro(['source_relation', 'target_relation'], async (context, from, to) => {
    const [source, target] = [await context.database.columns(asRelation(from)), await context.database.columns(asRelation(to))]
    const changes = {
      source_not_in_target: missingColumns(context, source, target),
      target_not_in_source: missingColumns(context, target, source),
      new_target_types: newTypes(context, source, target),
    }
    return dict({
      ...changes,
      schema_changed: Object.values(changes).flat().length > 0,
      source_columns: source,
      target_columns: target,
    })
  }),
  sync_column_schemas: macro(
    ['on_schema_change', 'target_relation', 'schema_changes_dict'],
    async (context, policy, target, changes) => {
      const [from, to] = [columns(field(changes, 'source_columns')), columns(field(changes, 'target_columns'))]
      await applySchemaChange(context, schemaChangePolicy(str(policy)), asRelation(target), from, to)
      return ''
    },
  ),
  process_schema_changes: macro(
    ['on_schema_change', 'source_relation', 'target_relation'],
    async (context, policy, source, target) => {
      if (policy === 'ignore' || !context.execute) return new Dict()
      const [from, to] = [await context.database.columns(asRelation(source)), await context.database.columns(asRelation(target))]
      return applySchemaChange(context, schemaChangePolicy(str(policy)), asRelation(target), from, to)
    },
  ),
}
