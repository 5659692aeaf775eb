import { stagingOf } from '../builtins/names.ts'
import type { Context } from '../context/context.ts'
import { dropIfPresent } from '../database/relations.ts'
import { statement } from '../database/statement.ts'
import { asRelation, type Relation } from '../values/relation.ts'

/** Keeps a query's rows for the rest of the node. */
export async function createScratch(context: Context, beside: Relation, sql: string, suffix = '__dbt_tmp'): Promise<Relation> {
  const scratch = asRelation(await context.call('make_temp_relation', beside, suffix)).with({ type: 'table' })
  if (stagingOf(context) === 'table') await dropIfPresent(context, scratch)
  await statement(context, await context.text('get_create_table_as_sql', true, scratch, sql))
  return scratch
}

/** Sessions are reused, so even a temporary table has to be dropped. */
export async function dropScratch(context: Context, scratch: Relation): Promise<void> {
  await statement(context, context.native.dropRelation(scratch.native), { begin: false })
}
