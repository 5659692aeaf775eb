import { count } from '../bench.ts'
import { type Benchmark, race } from '../benchmark.ts'
import { postgresStore } from '../data/stores.ts'
import { orders } from '../data/tables.ts'
import { writeProject } from '../project.ts'

export const incremental: Benchmark = async (bench) => {
  const rows = bench.rows(5_000_000)
  const table = orders(rows)
  const [from, to] = [await postgresStore(bench), await postgresStore(bench)]
  await from.load(table, 'source_rows')
  await from.sql('create index on source_rows (updated_at); analyze source_rows')
  const config = `{{ config(materialized='f_incremental', unique_key='id', watermark_column='updated_at') }}`
  const project = writeProject(bench, {
    outputs: { target: to.profile, origin: from.profile },
    sources: { origin: { schema: from.schema, tables: ['source_rows'] } },
    files: { 'models/synced.sql': `${config} select * from {{ source('origin', 'source_rows') }}` },
  })

  // Each round changes another 1% of the rows, and moves them a year further on than the last round's.
  let rounds = 0
  const change = (): Promise<unknown> =>
    from.sql(
      `update source_rows set quantity = -1, updated_at = updated_at + interval '${++rounds} years' where id % 100 = ${rounds}`,
    )
  const changed =
    (): string => `select * replace (if(round, -1, quantity) as quantity, updated_at + to_years(if(round, id % 100, 0)::integer) as updated_at)
    from (select *, id % 100 between 1 and ${rounds} as round from (${table.select}))`
  let extracted = 0
  const seconds = await race(bench.runs, {
    full: { before: () => to.sql('drop table if exists synced'), run: () => project.dvt('run', '--full-refresh') },
    delta: {
      before: change,
      run: async () => (extracted = (await project.extracted('run')).rows),
      check: () => to.check({ ...table, select: changed() }, 'synced'),
    },
  })
  const work = `\`f_incremental\` merge, Postgres to Postgres, 1% of ${count(rows)} rows changed`
  return [
    { work, baseline: 'A full refresh', unit: 's', dvt: seconds.delta, other: seconds.full },
    { work: 'The same: rows extracted', baseline: 'A full refresh', unit: 'rows', dvt: extracted, other: rows },
  ]
}
