import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

import type { Adapter, Connection, RelationName, Row } from '@dvt/adapter-sdk'
import type { Input } from '@dvt/core/without-project'

import { Bench } from './bench.ts'
import type { Output } from './options.ts'

export interface OpenBench extends Pick<Bench, 'sql' | 'load' | 'close'> {
  /** Extracts a table, with its columns' `read_as` and `on_invalid`, and runs DuckDB SQL that calls it `stored`. */
  read(relation: RelationName, sql: string, columns?: Input['columns']): Promise<readonly Row[]>
}

/** The adapter wired to core, for a plugin's tests of types that only its engine has. Relative paths start in a temporary folder. */
export async function openBench<Profile, Session extends Connection>(
  adapter: Adapter<Profile, Session>,
  profile: Output,
): Promise<OpenBench> {
  const folder = await mkdtemp(join(tmpdir(), 'dvt-bench-'))
  const bench = new Bench(adapter as Adapter, {}, { profile, close: () => rm(folder, { recursive: true }) }, folder)
  return {
    sql: (statements) => bench.sql(statements),
    load: (relation, sql, options) => bench.load(relation, sql, options),
    close: () => bench.close(),
    async read(relation, sql, columns) {
      const connection = await bench.handle()
      const input: Input = { schema: 'main.tests', table: 'input', connection, from: { kind: 'relation', relation }, columns }
      const query = `with stored as (select * from "main.tests".input) ${sql}`
      return (await bench.lane.query({ name: 'test', sql: query, inputs: [input] })).rows
    },
  }
}
