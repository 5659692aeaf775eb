import { rm } from 'node:fs/promises'
import { join } from 'node:path'

import fc from 'fast-check'
import { describe, expect, it } from 'vitest'

import { type Engine, engines, openRig, type TestRun } from '../lane/testing/rig.ts'

const rig = await openRig()

/** A change stamps its row with the clock, which often stands still, so that rows tie across runs. */
const change = fc.record({
  kind: fc.constantFrom('insert', 'insert', 'repeat', 'update'),
  tick: fc.constantFrom(0, 0, 0, 1, 1_000_000),
  pick: fc.nat(),
  label: fc.constantFrom('a', 'A', 'a ', '', null),
})
const history = fc.array(fc.record({ changes: fc.array(change, { maxLength: 5 }), loseCache: fc.boolean() }), {
  minLength: 3,
  maxLength: 4,
})

const strategies = {
  merge: { unique_key: 'id', watermark_column: 'stamp' },
  replace: { unique_key: 'id', incremental_strategy: 'delete+insert', watermark_column: 'stamp', watermark_lookback: '1 second' },
  append: { watermark_column: 'stamp' },
}

const sources: Engine[] = ['postgres', 'mysql', 'sqlite']
const literal = (text: string | null) => (text === null ? 'NULL' : `'${text}'`)
const stampOf = (micros: number) =>
  `2021-03-04 10:00:${String(Math.floor(micros / 1e6)).padStart(2, '0')}.${String(micros % 1e6).padStart(6, '0')}`

/** Raise it for a longer search. */
const numRuns = Number(process.env['DVT_TEST_HISTORIES'] ?? 2)
let serial = 0

describe.skipIf(rig.missing)(rig.title('an incremental target'), () => {
  it.each(engines)(
    'on %s equals a full refresh after any history of inserts, ties, updates and lost caches',
    async (target) => {
      const property = fc.asyncProperty(history, fc.constantFrom(...sources), async (runs, source) => {
        const [keyed, log] = [`keyed${++serial}`, `log${serial}`]
        let [clock, ids] = [0, 0]
        for (const [index, { changes, loseCache }] of runs.entries()) {
          const stampType = source === 'mysql' ? 'datetime(6)' : 'timestamp'
          const statements =
            index > 0
              ? []
              : [keyed, log].map((name) => `CREATE TABLE @${name} (id integer, label varchar(9), stamp ${stampType})`)
          for (const { kind, tick, pick, label } of changes) {
            const stamp = literal(stampOf((clock += tick)))
            if (kind === 'update' && ids > 0)
              statements.push(`UPDATE @${keyed} SET label = ${literal(label)}, stamp = ${stamp} WHERE id = ${pick % ids}`)
            else statements.push(`INSERT INTO @${keyed} VALUES (${ids++}, ${literal(label)}, ${stamp})`)
            // The log has no key, and may hold the same row many times.
            for (let copy = kind === 'repeat' ? 2 : 1; copy > 0; copy--)
              statements.push(`INSERT INTO @${log} VALUES (${pick % 2}, ${literal(label)}, ${stamp})`)
          }
          if (loseCache) await rm(join(rig.folder, '.dvt/cache.duckdb'), { force: true })

          await rig.inRun(async (run) => {
            if (statements.length > 0) await run.native(source, statements.join(';\n'))
            const expectFull = async (strategy: keyof typeof strategies, table: string, cached: boolean) => {
              const [from, to] = [`${source}.${table}`, `${target}.${strategy}${serial}`]
              const cache = cached ? { watermarkColumn: 'stamp', uniqueKey: table === keyed ? 'id' : undefined } : undefined
              await run.build(to, `from ${from}`, strategies[strategy], { inputs: [run.input(from, { cache })] })
              expect(await rowsOf(run, to), `${strategy} from ${source}`).toEqual(await rowsOf(run, from))
            }
            await Promise.all([
              expectFull('merge', keyed, serial % 2 === 0),
              expectFull('replace', keyed, serial % 2 === 1),
              expectFull('append', log, serial % 2 === 0),
            ])
          })
        }
      })
      await fc.assert(property, { seed: 5 + engines.indexOf(target), numRuns, endOnFailure: true })
    },
    3_600_000,
  )
})

function rowsOf(run: TestRun, table: string) {
  return run.rows(`select id, label, stamp from ${table} order by all`)
}
