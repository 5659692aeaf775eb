import { rm } from 'node:fs/promises'

import { type Bench, count } from '../bench.ts'
import { type Benchmark, type Contender, type Figure, race } from '../benchmark.ts'
import { sources } from '../data/sources.ts'
import { csvOf, duckdbStore, mysqlStore, postgresStore, sqliteStore, type Store } from '../data/stores.ts'
import { columnList, orders, type Table } from '../data/tables.ts'
import { type Project, writeProject } from '../project.ts'
import { shell } from '../shell.ts'

const fullRows = 5_000_000

export function copyProject(bench: Bench, from: { readonly profile: object; readonly schema?: string }, to: Store): Project {
  return writeProject(bench, {
    outputs: { target: to.profile, origin: from.profile },
    sources: { origin: { schema: from.schema, tables: ['source_rows'] } },
    files: { 'models/copied.sql': `{{ config(materialized='f_table') }} select * from {{ source('origin', 'source_rows') }}` },
  })
}

/** A file is deleted, since one that has held the rows before would not have to grow. */
export function emptied(store: Store & { readonly file?: string }, table: string): () => Promise<unknown> {
  return () => (store.file === undefined ? store.sql(`drop table if exists ${table}`) : rm(store.file, { force: true }))
}

function dvtCopy(bench: Bench, table: Table, from: Store, to: Store): Contender {
  const project = copyProject(bench, from, to)
  return { before: emptied(to, 'copied'), run: () => project.dvt('run'), check: () => to.check(table, 'copied') }
}

const figure = (
  bench: Bench,
  work: string,
  baseline: string,
  target: number | undefined,
  dvt: number,
  other: number,
): Figure => ({
  work: `${work}, ${count(bench.rows(fullRows))} rows`,
  baseline,
  unit: 's',
  dvt,
  other,
  target,
})

export const postgresToPostgres: Benchmark = async (bench) => {
  const table = orders(bench.rows(fullRows))
  const [from, to] = [await sources.postgres(bench, table), await postgresStore(bench)]
  const copy = dvtCopy(bench, table, from, to)
  const pipe = `${from.command('copy source_rows to stdout binary')} | ${to.command('copy piped from stdin binary')}`
  const { psql, created, replaced } = await race(bench.runs, {
    psql: {
      before: () => to.sql(`drop table if exists piped; create table piped (${columnList(table)})`),
      run: () => shell(pipe),
    },
    created: copy,
    replaced: { ...copy, before: undefined },
  })
  const baseline = '`psql` binary COPY piped to `psql`'
  return [
    figure(bench, 'Postgres to Postgres', baseline, 1.25, created, psql),
    figure(bench, 'Postgres to Postgres, replacing a table', baseline, undefined, replaced, psql),
  ]
}

function outOf(engine: 'postgres' | 'mysql' | 'sqlite', work: string, baseline: string, dump: string): Benchmark {
  return async (bench) => {
    const table = orders(bench.rows(fullRows))
    const from = await sources[engine](bench, table)
    const { dvt, client } = await race(bench.runs, {
      client: { run: () => shell(`${from.command(dump)} > /dev/null`) },
      dvt: dvtCopy(bench, table, from, duckdbStore(bench)),
    })
    return [figure(bench, work, baseline, 2, dvt, client)]
  }
}

function into(
  open: (bench: Bench) => Promise<Store>,
  work: string,
  baseline: string,
  target: number,
  nullText?: string,
): Benchmark {
  return async (bench) => {
    const table = orders(bench.rows(fullRows))
    const [from, to] = [await sources.duckdb(bench, table), await open(bench)]
    await csvOf(bench, table, nullText)
    const { dvt, client } = await race(bench.runs, {
      client: { before: emptied(to, 'loaded'), run: () => to.load(table, 'loaded') },
      dvt: dvtCopy(bench, table, from, to),
    })
    return [figure(bench, work, baseline, target, dvt, client)]
  }
}

export const postgresOut: Benchmark = outOf(
  'postgres',
  'Postgres to a DuckDB file',
  '`psql` COPY csv, discarded',
  'copy source_rows to stdout csv',
)
export const mysqlOut: Benchmark = outOf(
  'mysql',
  'MySQL to a DuckDB file',
  '`mysql --quick`, discarded',
  'select * from source_rows',
)
export const sqliteOut: Benchmark = outOf(
  'sqlite',
  'SQLite to a DuckDB file',
  'The `sqlite3` shell, discarded',
  'select * from source_rows',
)
export const postgresIn: Benchmark = into(postgresStore, 'DuckDB to Postgres', '`\\copy` csv from a file', 1.2)
export const mysqlIn: Benchmark = into(mysqlStore, 'DuckDB to MySQL', 'LOAD DATA from a file', 1.2, 'NULL')
export const sqliteIn: Benchmark = into(sqliteStore, 'DuckDB to SQLite', "The `sqlite3` shell's `.import`", 2.5)
