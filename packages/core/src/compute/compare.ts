import type { Column } from '@dvt/adapter-sdk'

import type { Comparison } from '../lane/results.ts'
import { columnsMatch, nameList, quoteName } from './duckdb-sql.ts'
import type { Workspace } from './workspace.ts'

/** A sum of floats depends on the order of its rows, by about this much. */
const tolerance = { 32: 1e-5, 64: 1e-9 }

/** Compares two tables as bags of rows. */
export async function compareTables(
  workspace: Workspace,
  columns: readonly Column[],
  actual: string,
  expected: string,
): Promise<Comparison> {
  const [missing, extra] = [workspace.table('missing'), workspace.table('extra')]
  const missed = await workspace.run(`CREATE TABLE ${missing} AS FROM ${expected} EXCEPT ALL FROM ${actual}`)
  const added = await workspace.run(`CREATE TABLE ${extra} AS FROM ${actual} EXCEPT ALL FROM ${expected}`)
  const close = missed > 0 && added > 0 ? await closePairs(workspace, columns, missing, extra) : 0
  return { rows: await workspace.count(expected), missing: missed - close, extra: added - close }
}

/** How many rows pair off, in order, with floats that differ only in their last digits. */
async function closePairs(workspace: Workspace, columns: readonly Column[], left: string, right: string): Promise<number> {
  const floats = columns.flatMap(({ name, type }) => (type.kind === 'float' ? [{ name, allowed: tolerance[type.bits] }] : []))
  if (floats.length === 0) return 0
  const exact = columns.filter(({ type }) => type.kind !== 'float').map(({ name }) => name)
  const partition = exact.length > 0 ? `PARTITION BY ${nameList(exact)}` : ''
  const ranked = (table: string): string =>
    `(SELECT *, row_number() OVER (${partition} ORDER BY ${nameList(floats.map(({ name }) => name))}) AS dvt_rank FROM ${table})`
  const near = floats.map(({ name, allowed }) => {
    const [a, b] = [`a.${quoteName(name)}`, `b.${quoteName(name)}`]
    return `(${a} IS NOT DISTINCT FROM ${b} OR (isfinite(${a} - ${b}) AND abs(${a} - ${b}) <= ${allowed} * abs(${a})))`
  })
  return workspace.count(
    `${ranked(left)} a JOIN ${ranked(right)} b ON ${columnsMatch([...exact, 'dvt_rank'], 'a', 'b')} WHERE ${near.join(' AND ')}`,
  )
}
