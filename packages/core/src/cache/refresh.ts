import type { SourceColumn } from '@dvt/adapter-sdk'

import { stagedType } from '../compute/decoding.ts'
import { columnsMatch, quoteName } from '../compute/duckdb-sql.ts'
import { shortHash } from '../compute/processes.ts'
import { findColumn, keyOf } from '../incremental/settings.ts'
import { boundOf, greatestIn, reachesBound } from '../incremental/watermark.ts'
import type { Job } from '../lane/job.ts'
import type { CacheOptions } from '../lane/requests.ts'
import type { Source } from '../planner/source.ts'
import { cacheTable } from './cache.ts'

export interface Entry {
  readonly name: string
  readonly source: Source
  readonly columns: readonly SourceColumn[]
  readonly options: CacheOptions
}

/** An entry is valid only for the server, relation and columns that it came from, read in the same way. */
export function originOf({ source: { input }, columns, options }: Entry): string {
  const shape = columns.map(({ name, nativeType, type, readAs, onInvalid }) => [name, nativeType, type, readAs, onInvalid])
  return shortHash(
    JSON.stringify([
      input.connection.name,
      input.connection.address,
      input.from,
      shape,
      options.watermarkColumn,
      options.uniqueKey,
    ]),
    32,
  )
}

/** Brings an entry up to date with its source. */
export async function refresh(entry: Entry, job: Job): Promise<void> {
  const { name, source, columns, options } = entry
  const { cache } = job.run
  const [table, origin] = [cacheTable(name), originOf(entry)]
  const watermark = findColumn(columns, options.watermarkColumn ?? '', 'watermark_column', source.relation)
  const key = keyOf(options.uniqueKey).map((part) => findColumn(columns, part, 'unique_key', source.relation).name)
  const type = stagedType(watermark)

  const valid = !job.fullRefresh && (await cache.origin(name, job)) === origin
  const greatest = valid ? await cache.use(job, (workspace) => greatestIn(workspace, table, watermark.name, type)) : undefined
  if (greatest === undefined || greatest === null) {
    if (!valid && !job.fullRefresh)
      job.emit({ kind: 'note', message: `The cache has no current copy of ${source.relation}, so all of it is read.` })
    const all = await source.extract({ columns }, job)
    return cache.write(name, origin, [`CREATE OR REPLACE TABLE ${table} AS FROM ${all.table}`], job)
  }

  const bound = await job.workspace.branch((workspace) =>
    boundOf(greatest, { name: watermark.name, type }, options.watermarkLookback, { ...job, workspace }),
  )
  const operand = { kind: 'column', column: watermark, type } as const
  const verdicts = [
    source.dialect?.condition({ kind: 'compare', operator: '>=', left: operand, right: { kind: 'literal', value: bound, type } }),
    ...(watermark.nullable === false && !watermark.onInvalid
      ? []
      : [source.dialect?.condition({ kind: 'is-null', operand, negated: false })]),
  ]
  const tests = verdicts.flatMap((verdict) => (verdict && verdict.kind !== 'unsupported' ? [`(${verdict.sql})`] : []))
  const delta = await source.extract({ columns, where: tests.length === verdicts.length ? tests.join(' OR ') : undefined }, job)

  const recent = (from: string): string => `SELECT * FROM ${from} WHERE ${reachesBound(quoteName(watermark.name), bound, type)}`
  const statements =
    key.length > 0
      ? [
          `DELETE FROM ${table} AS cached USING (${recent(delta.table)}) AS changed WHERE ${columnsMatch(key, 'cached', 'changed')}`,
          `INSERT INTO ${table} ${recent(delta.table)}`,
        ]
      : [`INSERT INTO ${table} ${recent(delta.table)} EXCEPT ALL ${recent(table)}`]
  return cache.write(name, origin, statements, job)
}
