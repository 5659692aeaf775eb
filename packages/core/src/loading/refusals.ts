import { DvtError } from '@dvt/adapter-sdk'

import { toText } from '../compute/duckdb-sql.ts'
import type { Workspace } from '../compute/workspace.ts'
import { type Outgoing, outgoingValue } from './target-columns.ts'

/** Looks, in one scan, for values that the target would alter. */
export async function refuseAltered(
  table: string,
  columns: readonly Outgoing[],
  connection: string,
  workspace: Workspace,
): Promise<void> {
  const checks = columns.flatMap((outgoing) => (outgoing.column.refuses ?? []).map((refusal) => ({ outgoing, refusal })))
  if (checks.length === 0) return
  const tests = checks.map(({ outgoing, refusal }) => refusal.when(outgoingValue(outgoing)))
  const [counts = []] = await workspace.rows(
    `SELECT ${tests.map((test) => `count(CASE WHEN ${test} THEN 1 END)`).join(', ')} FROM ${table}`,
  )
  const index = counts.findIndex((count) => count !== '0')
  const failed = checks[index]
  if (!failed) return
  const { outgoing, refusal } = failed
  const shown = `to_json(left(${toText(outgoingValue(outgoing), outgoing.column.type)}, 60))`
  const example = await workspace.value(`SELECT ${shown} FROM ${table} WHERE ${tests[index]} LIMIT 1`)
  const rows = counts[index] === '1' ? '1 row' : `${counts[index]} rows`
  const message = `Column ${outgoing.from} holds ${refusal.what} (${rows}, such as ${example}), so ${outgoing.column.nativeType} cannot keep it exactly.`
  throw new DvtError({ code: 'DVT031', message, fix: refusal.fix, place: { connection } })
}
