import type { LogicalType } from '@dvt/adapter-sdk'

import type { ModelInput } from './decomposition.ts'
import { describeExpression } from './describe.ts'
import type { ShadowDatabase } from './duckdb-plan/shadow-database.ts'
import { readsOf } from './reads.ts'

const integer: LogicalType = { kind: 'integer', bits: 32, signed: true }

const canary: ModelInput = {
  schema: 'dvt_canary',
  table: 't',
  columns: [
    { name: 'k', type: integer, nativeType: 'INTEGER' },
    { name: 'a', type: integer, nativeType: 'INTEGER' },
    { name: 's', type: { kind: 'text' }, nativeType: 'VARCHAR' },
  ],
}

const conditions = ['t.k > 100', 't.k IS NULL', 'NOT (t.k IS NULL)', 't.s IS NULL', 'NOT (t.s IS NULL)', "t.s > 'z'", 't.k < t.a']

/**
 * The analysis is sound only while DuckDB's optimizer learns nothing from the shadow tables being empty, and while its plans are read
 * rightly. So each of these must come back as itself, over a live scan. Says what went wrong, if anything did.
 */
export async function canaryFault(database: ShadowDatabase): Promise<string | undefined> {
  const sql = conditions.map((condition) => `SELECT k FROM dvt_canary.t WHERE ${condition}`).join(' UNION ALL ')
  const reads = readsOf(await database.plan(sql, await database.declare([canary])))
  const found = reads.map((read) => read.conditions.map((condition) => describeExpression(condition, [canary])).join(' AND '))
  const lost = conditions.find((condition, i) => found[i] !== condition)
  return lost && `the test filter ${lost} did not come back from DuckDB's planner`
}
