import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

import { type ColumnOptions, Connections, openLane, Redactor } from '@dvt/core/without-project'

import postgres from '../index.ts'

/** Core's data lane over one test database. */
export async function laneOver(output: Readonly<Record<string, unknown>>) {
  const folder = await mkdtemp(join(tmpdir(), 'dvt-postgres-'))
  const lane = openLane({ workDir: folder })
  const render = async () => output
  const written = {
    name: 'pg',
    render,
    peek: render,
    readOnly: async () => false,
    place: { file: '', line: 1, connection: 'pg' },
  }
  const connections = new Connections({
    projectDir: folder,
    profile: { name: 'test', outputs: new Map(), resolve: () => written },
    findPlugin: async () => postgres,
    redactor: new Redactor(),
    duckdb: () => lane.duckdb(),
    signal: new AbortController().signal,
  })
  connections.allowWrites(['pg'])
  const connection = await connections.engine('pg')
  const relation = (identifier: string) => ({ schema: 'public', identifier })
  return {
    /** DuckDB SQL over a table, which it calls `pg.t`. */
    async read(table: string, sql: string, columns?: Record<string, ColumnOptions>) {
      const input = {
        schema: 'pg',
        table: 't',
        connection,
        from: { kind: 'relation', relation: relation(table) },
        columns,
      } as const
      return (await lane.query({ name: 'test', sql, inputs: [input] })).rows
    },
    load: (table: string, sql: string) =>
      lane.run({
        name: 'test',
        sql,
        inputs: [],
        target: { connection, relation: relation(table) },
        materialized: 'table',
        config: {},
      }),
    async close() {
      await lane.close()
      await connections.close()
      await lane.closeDuckDB()
      await rm(folder, { recursive: true })
    },
  }
}
