import { readdirSync } from 'node:fs'

import type { Adapter } from '@dvt/adapter-sdk'
import { describe, expect, test } from 'vitest'

import { modeOf } from '../../packages/core/src/incremental/settings.ts'
import { defaultStrategy, strategyMacro } from '../../packages/runtime/src/materializations/strategy.ts'

const names = { A: 'append', M: 'merge', DI: 'delete+insert', IO: 'insert_overwrite', MB: 'microbatch' }
const named = (short: string) => names[short as keyof typeof names] ?? short

/** Keyless watermarks; the native strategies; the default without a key, and with one. */
const engines = {
  athena: [false, 'IO A M MB', 'IO IO'],
  bigquery: [false, 'M IO MB', 'M M'],
  clickhouse: [true, 'legacy A DI IO MB', 'legacy legacy'],
  databricks: [false, 'A M IO DI replace_where MB', 'M M'],
  duckdb: [true, 'A DI M MB', 'DI DI'],
  exasol: [false, 'A M DI MB', 'A DI'],
  fabric: [false, 'A DI M MB', 'A M'],
  mariadb: [true, 'A DI', 'A DI'],
  motherduck: [false, 'A DI M MB', 'DI DI'],
  mysql: [true, 'A DI', 'A DI'],
  mysql5: [true, 'A DI', 'A DI'],
  oracle: [true, 'A DI M MB', 'M M'],
  postgres: [true, 'A DI M MB', 'A DI'],
  redshift: [true, 'A DI M MB', 'A DI'],
  snowflake: [false, 'A DI M IO MB', 'M M'],
  spark: [false, 'A M IO MB', 'A A'],
  sqlite: [true, 'A DI', 'A DI'],
  sqlserver: [true, 'A DI M MB', 'A M'],
  starrocks: [false, 'default IO dynamic_overwrite MB', 'default default'],
  trino: [true, 'A M DI MB', 'A A'],
} as const

const everyStrategy = [...new Set(Object.values(engines).flatMap(([, strategies]) => strategies.split(' ').map(named)))]

function outcome(work: () => unknown) {
  try {
    work()
    return 'accepted'
  } catch (error) {
    return (error as { code?: string }).code ?? String(error)
  }
}

test('the table has every engine plugin', () => {
  const folders = readdirSync(new URL('../../plugins', import.meta.url)).filter((folder) => folder.startsWith('adapter-'))
  expect(folders.map((folder) => folder.replace('adapter-', '')).sort()).toEqual(Object.keys(engines))
})

describe.for(Object.entries(engines))('%s', ([type, [keyless, strategies, defaults]]) => {
  const load = async (): Promise<Adapter> => (await import(`../../plugins/adapter-${type}/src/index.ts`)).default

  test(`a keyless watermark is ${keyless ? 'accepted' : 'DVT026'}, and a keyed one is accepted`, async () => {
    const target = { connection: { kind: 'engine', name: 'target', adapter: await load() } }
    const build = (config: object) => outcome(() => modeOf({ target, materialized: 'f_incremental', config } as never))
    expect(build({ watermark_column: 'at' })).toBe(keyless ? 'accepted' : 'DVT026')
    expect(build({ watermark_column: 'at', unique_key: 'id' })).toBe('accepted')
  })

  test('its native strategies are accepted and have SQL, and any other is refused', async () => {
    const engine = await load()
    const context = (config = {}) => ({ engine, config, scope: () => undefined }) as never
    const accepted = everyStrategy.filter((strategy) => outcome(() => strategyMacro(context(), strategy)) === 'accepted')
    expect(accepted.sort()).toEqual(strategies.split(' ').map(named).sort())
    expect(Object.keys(engine.dialect.native.strategies)).toEqual(expect.arrayContaining(accepted))
    expect([{}, { unique_key: 'id' }].map((config) => defaultStrategy(context(config)))).toEqual(defaults.split(' ').map(named))
  })
})
