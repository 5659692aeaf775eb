import { stagingOf } from '../builtins/names.ts'
import type { Context } from '../context/context.ts'
import { dropIfPresent } from '../database/relations.ts'
import { statement } from '../database/statement.ts'
import { asRelation, type Relation } from '../values/relation.ts'

/** Keeps a query's rows until the node ends. */
export async function createScratch(context: Context, beside: Relation, sql: string, suffix = '__dbt_tmp'): Promise<Relation> {
  const scratch = asRelation(await context.call('make_temp_relation', beside, suffix)).with({ type: 'table' })
  if (stagingOf(context) === 'table') await dropIfPresent(context, scratch)
  context.database.scratch.add(scratch)
  await statement(context, await context.text('get_create_table_as_sql', true, scratch, sql))
  return scratch
}
