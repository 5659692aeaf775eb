import { type CatalogColumn, DvtError, type SourceColumn } from '@dvt/adapter-sdk'

import { quoteName, sameType } from '../compute/duckdb-sql.ts'
import { type Batch, evaluate } from '../compute/evaluate.ts'
import type { Ingested } from '../compute/ingest.ts'
import type { EngineHandle } from '../connections/index.ts'
import type { Job } from '../lane/job.ts'
import type { Query } from '../lane/requests.ts'
import type { PlannedExtraction } from '../lane/results.ts'
import type { QueryPlan } from './query-plan.ts'

/** A model that its one source runs from end to end. */
export interface WholeQuery {
  readonly handle: EngineHandle
  readonly columns: readonly CatalogColumn[]
  /** Gives the engine's own values, in columns named `c1`, `c2` and so on. */
  readonly sql: string
  readonly extraction: PlannedExtraction
  /** With `drain`, rows are handed over a part at a time as they arrive, and none are kept. */
  read(job: Job, drain?: (part: Batch) => Promise<void>): Promise<Batch>
}

export interface Choice {
  readonly whole?: WholeQuery
  /** A clause for `dvt plan`. Left out where the path was never in question. */
  readonly why?: string
}

export function chooseWholeQuery({ wholeQuery: allowed }: Query, plan: QueryPlan): Choice {
  const { reads, columns } = plan
  const engines = reads.flatMap(({ source }) => (source.input.role === 'this' ? [] : (source.engine ?? [])))
  const [engine] = engines
  if (!allowed || !engine || engines.length < reads.length || engines.some(({ handle }) => handle.name !== engine.handle.name))
    return {}
  const { handle } = engine
  const { dialect, verification } = handle.adapter
  const refused = (why: string): Choice => ({ why: `'${handle.name}' cannot run all of it, because ${why}` })
  if (!dialect.wholeQuery) return {}
  if (!(handle.wholeQuery ?? verification === 'real')) return refused('whole_query is not turned on in its profile')
  const from = engines.map((source) => source.from)
  const translated = plan.translate?.({ rules: dialect.wholeQuery, quoteIfNeeded: dialect.names.quoteIfNeeded, from })
  if (translated?.kind === 'refused') return refused(translated.why)
  if (!translated || columns?.length !== translated.types.length) return {}
  if (!translated.types.every((type, i) => columns[i] && sameType(type, columns[i].type))) return {}

  const { sql } = translated
  const sent = columns.map(({ type }, i): SourceColumn => {
    const name = dialect.names.fold(`c${i + 1}`)
    return { name, type, nativeType: dialect.storeColumn({ name, type }).nativeType }
  })
  const selected = sent.map((column) => dialect.readColumn(column).select)
  const asIs = selected.every((select, i) => select === sent[i]?.name)
  const extraction = {
    connection: handle.name,
    relation: reads.map(({ source }) => source.relation).join(', '),
    columns: columns.map(({ name }) => name),
    sql: asIs ? sql : dialect.select({ columns: selected, from: `(${sql}) dvt_result` }),
  }
  const batchOf = ({ table, rows }: Pick<Ingested, 'table' | 'rows'>): Batch => ({
    table: `(SELECT ${sent.map(({ name }, i) => `${quoteName(name)} AS ${quoteName(columns[i]?.name ?? name)}`).join(', ')} FROM ${table})`,
    columns,
    rows,
  })
  const read: WholeQuery['read'] = async (job, drain) =>
    batchOf(await engine.read(extraction, sent, job, drain && ((part) => drain(batchOf(part)))))
  return { whole: { handle, columns, sql, extraction, read }, why: `'${handle.name}' can run all of it` }
}

/**
 * A rule that cannot give DuckDB's value raises an error, as for infinity on an engine that has none. DuckDB then computes the model,
 * and so either finds that value or says which column of which table is at fault. Resolves to undefined in that case.
 */
export async function unlessSourceFails<Result>(
  whole: WholeQuery,
  job: Job,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof DvtError) || !['DVT401', 'DVT031'].includes(error.code) || job.signal.aborted) throw error
    job.emit({
      kind: 'note',
      message: `The whole query failed on '${whole.handle.name}', so DuckDB computes it: ${error.message}`,
    })
    job.extractions.length = 0
    return undefined
  }
}

/** The query's rows, from whichever engine computes them. */
export async function evaluateAnywhere(query: Query, plan: QueryPlan, job: Job): Promise<Batch> {
  const { whole } = chooseWholeQuery(query, plan)
  return (whole && (await unlessSourceFails(whole, job, () => whole.read(job)))) ?? evaluate(plan, job)
}
