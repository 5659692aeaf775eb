import type { Statements } from '@dvt/adapter-sdk'

import type { Context } from '../context/context.ts'
import { script } from '../sql-text.ts'
import { Response } from '../values/response.ts'
import { storedResult, Table } from '../values/table.ts'

export interface StatementOptions {
  /** The result is kept under it, for `load_result`. `main` is also written under target/run. */
  readonly name?: string | null
  readonly begin?: boolean
  readonly maxRows?: number
}

export interface Executed {
  readonly response: Response
  readonly table: Table
}

/** Runs SQL whose effect on the catalog the caller knows. By default it runs in the node's transaction. */
export async function statement(context: Context, sql: string | Statements, options: StatementOptions = {}): Promise<Executed> {
  const { name, begin = true, maxRows } = options
  const text = typeof sql === 'string' ? sql : script(sql)
  if (name === 'main' && context.node) context.run.files.write(context.node, 'run', text)
  const result = await context.database.query(text, { begin, maxRows })
  const executed = { response: Response.fromResult(result), table: Table.fromResult(result, context.print) }
  if (name) context.results.set(name, storedResult(executed.response, executed.table))
  return executed
}

const changesCatalog = /\b(?:(?:create|drop|alter|rename)\s+(?:\w+\s+){0,4}?(?:table|view|schema))\b/i

const changesSession =
  /(?:^|;|\*\/|--.*\n)\s*(?:set|use|alter\s+session|create\s+(?:\w+\s+){0,3}?temp(?:orary)?)\s|\bset_config\s*\(/i

/** Runs a template's own SQL, which may do anything. */
export async function execute(context: Context, sql: string, options: StatementOptions): Promise<Executed> {
  if (changesSession.test(sql)) context.database.venue.sessionChanged?.()
  const executed = await statement(context, sql, options)
  if (changesCatalog.test(sql)) context.database.cache.forget()
  return executed
}
