import { testServer } from '@dvt/test-engines'

import { type Bench, count } from '../bench.ts'
import { type Benchmark, type Figure, race } from '../benchmark.ts'
import { duckdb } from '../data/duckdb.ts'
import { duckdbStore, type Store } from '../data/stores.ts'
import { checksumSql, orders, requireRows, type Table } from '../data/tables.ts'
import { shell, word } from '../shell.ts'
import { copyProject, emptied } from './copies.ts'

const fullRows = 5_000_000

const types: Readonly<Record<string, string>> = { date: 'Date32', timestamp: "DateTime64(6, 'Etc/UTC')", text: 'String' }

/** A database worked on through `curl`. */
async function clickhouseStore(bench: Bench): Promise<Store & { dump(name: string): Promise<string> }> {
  const database = await (await testServer('clickhouse')).createDatabase()
  bench.onClose(() => database.drop())
  const { port, user, password } = database.profile
  const curl = (parameters: Readonly<Record<string, string>>): string => {
    const query = new URLSearchParams({ database: database.name, ...parameters }).toString()
    return `curl -sS --fail -u ${word([user, password].join(':'))} ${word(`http://127.0.0.1:${String(port)}/?${query}`)}`
  }
  const file = bench.path('dump.parquet')
  const dump = async (name: string): Promise<string> => {
    await shell(`${curl({ default_format: 'Parquet' })} -d ${word(`select * from ${name}`)} -o ${word(file)}`)
    return file
  }
  return {
    profile: database.profile,
    schema: database.name,
    sql: (text) => database.sql(text),
    dump,
    async load(table, name) {
      const columns = Object.entries(table.columns).map(([column, type]) => `${column} Nullable(${types[type] ?? type})`)
      await database.sql(`create table ${name} (${columns.join(', ')}) engine = MergeTree order by tuple()`)
      await shell(
        `${curl({ query: `insert into ${name} format Parquet` })} -X POST -T - < ${word(await parquetOf(bench, table))}`,
      )
    },
    check: async (table, name) =>
      requireRows(table, duckdb(`set timezone = 'UTC'; ${checksumSql(table, `read_parquet('${await dump(name)}')`)}`)),
  }
}

function parquetOf(bench: Bench, table: Table): Promise<string> {
  return bench.once(`${table.name}.parquet`, async () => {
    const file = bench.path(`${table.name}.parquet`)
    await duckdb(`copy (${table.select}) to '${file}'`)
    return file
  })
}

function figure(bench: Bench, work: string, { dvt, curl }: Readonly<Record<'dvt' | 'curl', number>>): Figure[] {
  const baseline = 'The same Parquet moved by `curl`'
  return [{ work: `${work}, ${count(bench.rows(fullRows))} rows`, baseline, unit: 's', dvt, other: curl, target: 1.5 }]
}

export const clickhouseOut: Benchmark = async (bench) => {
  const table = orders(bench.rows(fullRows))
  const [from, to] = [await clickhouseStore(bench), duckdbStore(bench)]
  await from.load(table, 'source_rows')
  const project = copyProject(bench, from, to)
  const seconds = await race(bench.runs, {
    curl: { run: () => from.dump('source_rows') },
    dvt: { before: emptied(to, 'copied'), run: () => project.dvt('run'), check: () => to.check(table, 'copied') },
  })
  return figure(bench, 'ClickHouse to a DuckDB file', seconds)
}

export const clickhouseIn: Benchmark = async (bench) => {
  const table = orders(bench.rows(fullRows))
  const [from, to] = [duckdbStore(bench), await clickhouseStore(bench)]
  await Promise.all([from.load(table, 'source_rows'), parquetOf(bench, table)])
  const project = copyProject(bench, from, to)
  const seconds = await race(bench.runs, {
    curl: { before: emptied(to, 'loaded'), run: () => to.load(table, 'loaded') },
    dvt: { before: emptied(to, 'copied'), run: () => project.dvt('run'), check: () => to.check(table, 'copied') },
  })
  return figure(bench, 'A DuckDB file to ClickHouse', seconds)
}
