import { duckdbDialect } from '@dvt/adapter-kit'
import { DvtError } from '@dvt/adapter-sdk'

import { quoteName, sameName, toText } from '../compute/duckdb-sql.ts'
import { evaluate } from '../compute/evaluate.ts'
import {
  child,
  children,
  columnName,
  descendants,
  isBareSelect,
  parseSelect,
  printSelect,
  type SyntaxNode,
} from '../compute/syntax-tree.ts'
import { allTextRows } from '../compute/text-rows.ts'
import { asLookup, type Job } from '../lane/job.ts'
import { planQuery, type QueryPlan } from '../planner/query-plan.ts'
import type { Source } from '../planner/source.ts'
import { greatestOf } from './watermark.ts'

/** Functions known to be no aggregate, which people wrap around the maximum. */
const scalars = /^(?:to_\w+|date_?\w+|trunc|greatest|least|ifnull|nullif|strftime|strptime|epoch\w*|make_\w+|timezone)$/

/**
 * Replaces each scalar subquery that reads only the node's own table with its value, so that the filter around it can reach the sources.
 *
 *     where ts > (select max(ts) from {{ this }})   ->   where ts > cast('2031-03-04 10:00:00' as timestamp)
 *
 * A correlated subquery does not bind alone, and is left as it is.
 */
export async function withOwnValues(sql: string, own: Source, job: Job): Promise<string> {
  const { workspace } = job
  const { schema, table } = own.input
  if (!sql.includes(table.replaceAll('"', '""'))) return sql
  const tree = await parseSelect(workspace, sql)
  if (!tree) return sql
  const isOwn = (node: SyntaxNode): boolean =>
    sameName(String(node['schema_name']), schema) && sameName(String(node['table_name']), table)
  const settled = new Set<SyntaxNode>()
  for (const node of descendants(tree)) {
    const query = child(child(node, 'subquery'), 'node')
    if (node['subquery_type'] !== 'SCALAR' || !query || settled.has(node)) continue
    const inside = descendants(query)
    const tables = inside.filter((part) => part['type'] === 'BASE_TABLE')
    if (tables.length === 0 || !tables.every(isOwn)) continue
    const literal = await valueOf(query, own, job)
    const [replacement] = children(
      literal === undefined ? undefined : await parseSelect(workspace, `SELECT ${literal}`),
      'select_list',
    )
    if (!replacement) continue
    const { alias } = node
    for (const field of Object.keys(node)) delete node[field]
    Object.assign(node, replacement, { alias })
    for (const part of inside) settled.add(part)
  }
  return (settled.size > 0 ? await printSelect(workspace, tree) : undefined) ?? sql
}

/** The one column that a subquery reads, if all it asks of the table is that column's maximum. */
function onlyMaximum(query: SyntaxNode): string | undefined {
  if (!isBareSelect(query)) return undefined
  const parts = descendants(query['select_list'])
  const calls = parts.filter((part) => part['class'] === 'FUNCTION')
  const maxima = calls.filter((call) => call['function_name'] === 'max' && !call['filter'])
  const operands = maxima.map((call) =>
    descendants(call)
      .filter((part) => part['class'] !== undefined)
      .slice(1),
  )
  const names = new Set(
    operands.map(([operand, ...others]) => (operand && others.length === 0 ? columnName(operand) : undefined)),
  )
  const plain =
    calls.every((call) => maxima.includes(call) || call['is_operator'] === true || scalars.test(String(call['function_name']))) &&
    !parts.some((part) => ['WINDOW', 'SUBQUERY', 'STAR'].includes(String(part['class'])))
  return plain && names.size === 1 ? [...names][0] : undefined
}

/** The subquery's value as a typed literal. */
async function valueOf(query: SyntaxNode, own: Source, job: Job): Promise<string | undefined> {
  const lookup = asLookup(job)
  const sql = await printSelect(job.workspace, query)
  const plan = sql === undefined ? undefined : await planQuery(sql, [own], lookup).catch(unlessUnbound)
  if (!plan) return undefined
  const name = onlyMaximum(query)
  const { table, columns, rows } = await evaluate(name === undefined ? plan : await overMaximum(plan, name, job), lookup)
  const [column] = columns
  if (!column || column.inexact || columns.length > 1 || rows > 1) return undefined
  const [row] = await allTextRows(job.workspace, [toText(quoteName(column.name), column.type)], table)
  return duckdbDialect.literal(row?.[0] ?? null, column.type)
}

/** The same plan, over a table whose one row holds the maximum. */
async function overMaximum(plan: QueryPlan, name: string, job: Job): Promise<QueryPlan> {
  const [read] = plan.reads
  const column = read?.needs.columns.find((used) => sameName(used.name, name))
  if (!read || !column) return plan
  const { value, type } = await greatestOf(read.source, name, undefined, job)
  const table = `(SELECT ${duckdbDialect.literal(value, type)} AS ${quoteName(column.name)})`
  const source: Source = { ...read.source, extract: () => Promise.resolve({ table, rows: 1, bytes: 0 }) }
  return { ...plan, reads: [{ source, needs: { columns: [column], narrowings: [] } }] }
}

function unlessUnbound(error: unknown): undefined {
  if (error instanceof DvtError && ['DVT401', 'DVT403'].includes(error.code)) return undefined
  throw error
}
