import { testServer } from '@dvt/test-engines'
import { tpchQueries, tpchStatements, type TpchTable, tpchTables } from '@dvt/tpch'

import { type Bench, count } from '../bench.ts'
import type { Benchmark, Figure } from '../benchmark.ts'
import { duckdb } from '../data/duckdb.ts'
import { sources } from '../data/sources.ts'
import { duckdbStore, postgresStore } from '../data/stores.ts'
import { checksumSql, customers, orders } from '../data/tables.ts'
import { type Project, writeProject } from '../project.ts'

async function bothWays(project: Project, work: string, result: () => Promise<string>): Promise<Figure[]> {
  const off = await project.extracted('run', '--no-pushdown')
  const expected = await result()
  const on = await project.extracted('run')
  if ((await result()) !== expected) throw new Error('Pushdown changed the result')
  const baseline = '`--no-pushdown`'
  return [
    { work: `${work}: rows extracted`, baseline, unit: 'rows', dvt: on.rows, other: off.rows },
    { work: 'The same: bytes', baseline, unit: 'MB', dvt: on.bytes / 1e6, other: off.bytes / 1e6 },
  ]
}

const onMysql: ReadonlySet<TpchTable> = new Set(['orders', 'part', 'supplier', 'region'])

async function tpchDatabase(
  bench: Bench,
  engine: 'postgres' | 'mysql',
  scale: number,
): Promise<{ readonly profile: object; readonly schema: string; readonly tables: readonly string[] }> {
  const database = await (await testServer(engine)).createDatabase()
  bench.onClose(() => database.drop())
  const tables = tpchTables.filter((table) => onMysql.has(table) === (engine === 'mysql'))
  for (const table of tables) {
    await database.sql([...tpchStatements(table, scale), `analyze ${engine === 'mysql' ? 'table ' : ''}${table};`].join(';\n'))
  }
  return { profile: database.profile, schema: String(database.profile['schema']), tables }
}

export const tpch: Benchmark = async (bench) => {
  const scale = Math.max(2, bench.rows(20)) / 1000
  const [postgres, mysql, to] = [
    await tpchDatabase(bench, 'postgres', scale),
    await tpchDatabase(bench, 'mysql', scale),
    duckdbStore(bench),
  ]
  const queries = tpchQueries((table) => `{{ source('${onMysql.has(table) ? 'mysql' : 'postgres'}', '${table}') }}`)
  const project = writeProject(bench, {
    outputs: { target: to.profile, postgres: postgres.profile, mysql: mysql.profile },
    sources: { postgres, mysql },
    files: Object.fromEntries(
      queries.map((sql, index) => [`models/q${index + 1}.sql`, `{{ config(materialized='table') }} ${sql}`]),
    ),
  })
  // A sum of doubles may differ in its last digits between any two runs.
  const rounded = String.raw`regexp_replace(q::varchar, '([.]\d{4})\d+', '\1', 'g')`
  const checksums = queries.map((_, index) => `(select coalesce(sum(hash(${rounded})), 0) from q${index + 1} as q)`)
  const work = `The 22 TPC-H queries at scale ${scale}, tables split over Postgres and MySQL`
  return bothWays(project, work, () => duckdb(`select concat_ws(' ', ${checksums.join(', ')})`, to.file))
}

export const joinKeys: Benchmark = async (bench) => {
  const table = orders(bench.rows(5_000_000))
  const [shop, crm, to] = [await postgresStore(bench), await sources.mysql(bench, customers), duckdbStore(bench)]
  await shop.load(table, 'source_rows')
  await shop.sql('create index on source_rows (buyer_id); analyze source_rows')
  const sql = `select sale.* from {{ source('shop', 'source_rows') }} as sale
    join {{ source('crm', 'source_rows') }} as buyer on buyer.id = sale.buyer_id where buyer.name like 'Customer 1999__'`
  const project = writeProject(bench, {
    outputs: { target: to.profile, shop: shop.profile, crm: crm.profile },
    sources: { shop: { schema: shop.schema, tables: ['source_rows'] }, crm: { schema: crm.schema, tables: ['source_rows'] } },
    files: { 'models/bought.sql': `{{ config(materialized='table') }} ${sql}` },
  })
  const work = `100 filtered customers joined to ${count(bench.rows(5_000_000))} indexed orders`
  return bothWays(project, work, () => duckdb(checksumSql(table, 'bought'), to.file))
}
