import type { Context } from '../context/context.ts'
import type { Relation } from '../values/relation.ts'
import { compiledSql, targetOf } from './lifecycle.ts'
import { rebuild } from './rebuild.ts'

export function buildTable(context: Context): Promise<Relation> {
  return rebuild(context, targetOf(context, 'table'), (relation) =>
    context.text('get_create_table_as_sql', false, relation, compiledSql(context)),
  )
}

export function buildView(context: Context): Promise<Relation> {
  return rebuild(context, targetOf(context, 'view'), (relation) =>
    context.text('get_create_view_as_sql', relation, compiledSql(context)),
  )
}
