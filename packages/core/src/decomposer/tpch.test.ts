import { tpchQueries, tpchStatements, type TpchTable, tpchTables } from '@dvt/tpch'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

import { type Bench, type Engine, missingEngine, openBench } from './testing/engines.ts'
import { openReference, type Reference, rounded } from './testing/reference.ts'

const scale = 0.002
const missing = await missingEngine('postgres', 'mysql')
const queries = tpchQueries((table) => table).map((sql, i) => ({ number: i + 1, sql }))
const onMysqlWhenSplit = new Set<TpchTable>(['orders', 'part', 'supplier', 'region'])

describe.skipIf(missing)(missing ?? 'the 22 TPC-H queries', () => {
  let bench: Bench
  let reference: Reference
  let postgres: Engine
  let mysql: Engine

  beforeAll(async () => {
    ;[bench, reference] = await Promise.all([openBench(), openReference()])
    ;[postgres, mysql] = await Promise.all([bench.engine('postgres'), bench.engine('mysql')])
    const statements = tpchTables.flatMap((table) => [...tpchStatements(table, scale)])
    await Promise.all([
      postgres.sql(...statements, 'analyze'),
      mysql.sql(...statements, `analyze table ${tpchTables.join()}`),
      reference.run(statements.join(';')),
    ])
  })

  afterAll(async () => {
    reference.close()
    await bench.close()
  })

  it.each(queries)("query $number gives DuckDB's rows split over two engines, and whole on each", async ({ sql }) => {
    const tables = tpchTables.filter((table) => new RegExp(`\\b${table}\\b`).test(sql))
    const on = (home: (table: TpchTable) => Engine) => tables.map((table) => home(table).input(table))
    const expected = rounded(await reference.rows(sql))
    expect(expected[0]?.[0]).toEqual(expect.any(String))

    const split = await bench.run(
      sql,
      on((table) => (onMysqlWhenSplit.has(table) ? mysql : postgres)),
    )
    expect(rounded(split.rows)).toEqual(expected)

    for (const engine of [postgres, mysql]) {
      const { rows, whole, moved, notes } = await bench.run(
        sql,
        on(() => engine),
        { wholeQuery: true },
      )
      expect({ on: engine.type, whole, notes, moved }).toEqual({
        on: engine.type,
        whole: true,
        notes: [],
        moved: expected.length,
      })
      expect(rounded(rows)).toEqual(expected)
    }
  })
})
