import { count } from '../bench.ts'
import { type Benchmark, median } from '../benchmark.ts'
import { sources } from '../data/sources.ts'
import { postgresStore } from '../data/stores.ts'
import { orders } from '../data/tables.ts'
import { writeProject } from '../project.ts'

/** A `table`, so that the rows pass through DuckDB and do not stream past it. */
export const memory: Benchmark = async (bench) => {
  const sizes = []
  for (const rows of [bench.rows(2_000_000), bench.rows(20_000_000)]) {
    const table = orders(rows)
    const [from, to] = [await sources.postgres(bench, table), await postgresStore(bench)]
    const project = writeProject(bench, {
      outputs: { target: to.profile, origin: from.profile },
      sources: { origin: { schema: from.schema, tables: ['source_rows'] } },
      files: { 'models/copied.sql': `{{ config(materialized='table') }} select * from {{ source('origin', 'source_rows') }}` },
      settings: { dvt: { duckdb: { memory_limit: '256MB' } } },
    })
    sizes.push({ rows, table, to, project, peaks: [] as number[] })
  }
  for (let run = 0; run < bench.runs; run++) {
    for (const { to, project, peaks } of sizes) {
      await to.sql('drop table if exists copied')
      peaks.push(await project.peakMemory('run'))
    }
  }
  for (const { table, to } of sizes) await to.check(table, 'copied')
  const [small, large] = sizes.map(({ rows, peaks }) => ({ rows: count(rows), peak: median(peaks) }))
  if (!small || !large) return []
  const work = `Peak memory, Postgres to Postgres through DuckDB, ${large.rows} rows, \`memory_limit: 256MB\``
  return [{ work, baseline: `The same at ${small.rows} rows`, unit: 'MB', dvt: large.peak, other: small.peak, target: 1.3 }]
}
