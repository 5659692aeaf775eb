import { isTruthy, str, type Value } from '@dvt/jinja'

import type { Context } from '../context/context.ts'
import { statement } from '../database/statement.ts'
import { dispatched, type Builtins } from './builtin.ts'

async function collect(context: Context, latest: string, from: string): Promise<Value | undefined> {
  const sql = `select ${latest} as max_loaded_at, ${await context.text('current_timestamp')} as snapshotted_at${from}`
  await statement(context, sql, { name: 'collect_freshness', begin: false })
  return context.results.get('collect_freshness')
}

export const freshnessMacros: Builtins = {
  collect_freshness: dispatched(['source', 'loaded_at_field', 'filter'], (context, source, column, filter) =>
    collect(context, `max(${str(column)})`, `\nfrom ${str(source)}${isTruthy(filter) ? `\nwhere ${str(filter)}` : ''}`),
  ),
  collect_freshness_custom_sql: dispatched(['source', 'loaded_at_query'], (context, _, query) =>
    collect(context, `(\n${str(query)}\n)`, context.native.fromNothing),
  ),
}
