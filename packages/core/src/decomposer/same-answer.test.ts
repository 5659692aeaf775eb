import { conservativeConditions, duckdbDialect } from '@dvt/adapter-kit'
import { type Dialect, duckdbType } from '@dvt/adapter-sdk'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

import { createAwkwardTables } from './testing/awkward-tables.ts'
import { type Bench, type Engine, type EngineName, missingEngine, openBench } from './testing/engines.ts'
import { randomModel } from './testing/random-models.ts'
import { seeded } from './testing/random.ts'
import { openReference, type Reference, rounded, sorted } from './testing/reference.ts'

// For a long run: DVT_MODELS=5000, and DVT_FIRST_SEED to repeat or move it. DVT_ENGINES=mariadb,mysql5 tries others.
const models = Number(process.env['DVT_MODELS'] ?? 120)
const firstSeed = Number(process.env['DVT_FIRST_SEED'] ?? 0)
const engineNames = (process.env['DVT_ENGINES'] ?? 'postgres,mysql,sqlite,duckdb').split(',') as EngineName[]
const tables = ['a', 'b', 'c']
const missing = await missingEngine(...engineNames)

/** The rules for engines that cannot be tested, tried on those that can. SQLite is not one that they are for. */
function cautious({ type, handle }: Engine): Partial<Dialect> | undefined {
  const { names, literal } = handle.adapter.dialect
  return type === 'sqlite' ? undefined : { condition: conservativeConditions({ quoteIfNeeded: names.quoteIfNeeded, literal }) }
}

describe.skipIf(missing)(missing ?? 'random models over awkward data', () => {
  let bench: Bench
  let reference: Reference
  let engines: Engine[]

  beforeAll(async () => {
    ;[bench, reference] = await Promise.all([openBench(), openReference()])
    engines = await Promise.all(engineNames.map(bench.engine))
    // Without pushdown a model sees every row as it is extracted. That is the same for all models, so it is extracted once.
    for (const engine of engines) {
      await createAwkwardTables(engine)
      for (const table of tables) {
        const { columns, rows } = await bench.lane.query({ name: table, sql: `from ${table}`, inputs: [engine.input(table)] })
        const values = rows.map((row) => `(${row.map((value) => duckdbDialect.literal(value, { kind: 'text' })).join()})`)
        await reference.run(`create table ${engine.type}_${table} (${columns.map(({ name, type }) => `${name} ${duckdbType(type)}`).join()});
          insert into ${engine.type}_${table} values ${values.join()}`)
      }
    }
  })

  afterAll(async () => {
    reference.close()
    await bench.close()
  })

  async function trial(seed: number, only?: { engine: Engine; dialect: Partial<Dialect> }) {
    const random = seeded(seed)
    const sql = randomModel(random)
    const shared =
      only?.engine ??
      (random.chance(0.5) ? random.pick(engines.filter(({ handle }) => handle.adapter.dialect.wholeQuery)) : undefined)
    const homes = tables.map((table) => ({ table, engine: shared ?? random.pick(engines) }))
    for (const { table, engine } of homes) engine.estimates.set(table, random.pick([10, 8000, 1e7]))
    await reference.run(
      homes.map(({ table, engine }) => `create or replace view ${table} as from ${engine.type}_${table}`).join(';'),
    )
    // A model that overflows has no answer to compare.
    const expected = await reference.rows(sql).catch(() => undefined)
    if (!expected) return undefined
    const used = homes.filter(({ table }) => new RegExp(`(?:from|join) ${table}\\b`).test(sql))
    const inputs = used.map(({ table, engine }) =>
      engine.input(table, undefined, only?.dialect ?? (seed % 8 === 0 ? cautious(engine) : undefined)),
    )
    const actual = await bench
      .run(sql, inputs, { wholeQuery: !only && shared !== undefined })
      .catch((error: Error) => ({ rows: [[error.message]], asked: [], notes: [], whole: false }))
    const [want, got] = [sorted(rounded(expected)), sorted(rounded(actual.rows))]
    const [lost, added] = [
      want.filter((row) => !got.includes(row)).slice(0, 3),
      got.filter((row) => !want.includes(row)).slice(0, 3),
    ]
    const on = used.map(({ table, engine }) => `${table}: ${engine.type}`).join(', ')
    return { ...actual, difference: want.join() === got.join() ? undefined : { seed, sql, on, asked: actual.asked, lost, added } }
  }

  it('give the same rows with pushdown as without', { timeout: 180_000 + models * 1000 }, async ({ annotate }) => {
    const counts = { compared: 0, withRows: 0, filtered: 0, whole: 0, startedOver: 0 }
    const differences = []
    for (let seed = firstSeed; counts.compared < models && differences.length < 8; seed++) {
      const outcome = await trial(seed)
      if (!outcome) continue
      counts.compared++
      if (outcome.rows.length > 0) counts.withRows++
      if (outcome.whole) counts.whole++
      else if (outcome.asked.some((sql) => sql.includes(' WHERE '))) counts.filtered++
      if (outcome.notes.length > 0) counts.startedOver++
      if (outcome.difference) differences.push(outcome.difference)
      // Only MySQL's division by zero should ever make a source fail.
      differences.push(
        ...outcome.notes.filter((note) => !note.includes('exp(')).map((note) => ({ seed, note, asked: outcome.asked[0] })),
      )
    }
    await annotate(JSON.stringify(counts))
    expect(differences).toEqual([])
    expect(Math.min(counts.withRows, counts.filtered, counts.whole)).toBeGreaterThan(models / 8)
  })

  it("show up a broken rule, which leaves the comparison of text to MySQL's collation", async ({ skip }) => {
    const engine = engines.find(({ type }) => type === 'mysql') ?? skip()
    const sound = engine.handle.adapter.dialect
    const condition: Dialect['condition'] = (test) => {
      const verdict = sound.condition(test)
      return verdict.kind === 'unsupported' ? verdict : { ...verdict, sql: verdict.sql.replaceAll('CAST(s AS BINARY)', 's') }
    }
    let caught
    // Models that compare no text cannot show it, so they are not run.
    const seeds = Array.from({ length: 2000 }, (_, seed) => seed).filter((seed) =>
      /where r\.s [<>]/.test(randomModel(seeded(seed))),
    )
    for (const seed of seeds) caught ??= (await trial(seed, { engine, dialect: { condition } }))?.difference
    expect(caught).toBeDefined()
    expect((await trial(caught!.seed, { engine, dialect: {} }))?.difference).toBeUndefined()
  })
})
