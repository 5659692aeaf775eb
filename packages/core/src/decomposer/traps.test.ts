import { afterAll, beforeAll, describe, expect, it } from 'vitest'

import traps from './fixtures/traps.json' with { type: 'json' }
import { type Bench, type Engine, missingEngine, openBench } from './testing/engines.ts'

// Each trap is SQL that gives other rows if it is handed to the engine as written. `pushed` says what dvt must make of it:
// `exact` moves only the right rows (for a query, by running whole), `superset` sends a filter, and `no` sends none.

let bench: Bench
beforeAll(async () => void (bench = await openBench()))
afterAll(() => bench.close())

for (const type of ['postgres', 'mysql', 'sqlite'] as const) {
  const missing = await missingEngine(type)

  describe.skipIf(missing)(missing ?? `traps on ${type}`, () => {
    let engine: Engine
    beforeAll(async () => void (engine = await bench.engine(type)))

    it.each(traps.filter((trap) => trap.engine === type))(
      '$id: $why',
      async ({ setup, predicate, query, meta, rows, pushed }) => {
        await engine.sql(...setup)
        const inputs = [engine.input('t', meta && { v: meta as object })]
        const sql = query ?? `select id from t where ${predicate} order by id`

        const extracted = await bench.run(sql, inputs)
        const whole = await bench.run(sql, inputs, { wholeQuery: true })

        expect(extracted.rows).toEqual(rows)
        expect(whole.rows).toEqual(rows)
        const sent = query ? whole.whole : extracted.asked.join().includes(' WHERE ')
        expect(sent, extracted.asked.join()).toBe(pushed !== 'no')
        expect(pushed !== 'exact' || (query ? whole : extracted).moved === rows.length).toBe(true)
      },
    )
  })
}
