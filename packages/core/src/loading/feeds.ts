import type { CatalogColumn, Connection, LoadRoute, RelationName } from '@dvt/adapter-sdk'

import type { Batch } from '../compute/evaluate.ts'
import { stopIfCancelled } from '../compute/failures.ts'
import type { ConnectionHandle, EngineHandle } from '../connections/index.ts'
import type { Job } from '../lane/job.ts'
import type { WholeQuery } from '../planner/whole-query.ts'
import type { Outgoing } from './target-columns.ts'

/** An empty staging table. */
export interface Staging {
  readonly handle: EngineHandle
  readonly session: Connection
  readonly route: LoadRoute
  readonly relation: RelationName
  readonly columns: readonly Outgoing[]
  /** Checks rows that are in DuckDB, and adds them by the load route. */
  send(batch: Batch): Promise<void>
}

/** Rows that go from their source to a staging table without being gathered in DuckDB. */
export interface Feed {
  readonly columns: readonly CatalogColumn[]
  /** Resolves to the number of rows that the table must now hold. */
  fill(staging: Staging): Promise<number>
}

export function staysInPlace(whole: WholeQuery, target: ConnectionHandle): boolean {
  return whole.handle.name === target.name
}

export function feedOf(whole: WholeQuery, job: Job): Feed {
  async function fill(staging: Staging): Promise<number> {
    const { handle, session, route, columns } = staging
    // A type that the model declares has limits of its own, which only DuckDB checks.
    const asComputed = columns.every(({ column }) => column.stagedType === undefined)
    if (asComputed && staysInPlace(whole, handle)) return insertInPlace(whole, staging, job)
    const alike = handle.adapter.type === whole.handle.adapter.type && route === handle.adapter.loadRoutes[0]
    if (asComputed && alike && session.relay) return relay(whole, staging, job)
    if (route.repeatable) return (await whole.read(job, staging.send)).rows
    const batch = await whole.read(job)
    await staging.send(batch)
    return batch.rows
  }
  return { columns: whole.columns, fill }
}

/** Runs `work`, and stops the session's statement if the job is cancelled meanwhile. */
async function cancellable<Result>(session: Connection, { signal }: Job, work: () => Promise<Result>): Promise<Result> {
  stopIfCancelled(signal)
  const cancel = (): void => void session.cancel?.().catch(() => undefined)
  signal.addEventListener('abort', cancel)
  return work().finally(() => signal.removeEventListener('abort', cancel))
}

async function insertInPlace(whole: WholeQuery, { handle, session, relation, columns }: Staging, job: Job): Promise<number> {
  const { dialect } = handle.adapter
  const names = columns.map(({ column }) => dialect.names.quoteIfNeeded(column.name))
  const sql = `INSERT INTO ${dialect.relation(relation)} (${names.join(', ')}) ${whole.sql}`
  job.emit({ kind: 'statement', connection: handle.name, sql })
  const { rowsAffected } = await cancellable(session, job, () => session.query(sql))
  if (rowsAffected !== undefined) return rowsAffected
  return Number((await session.query(dialect.select({ columns: ['count(*)'], from: dialect.relation(relation) }))).rows[0]?.[0])
}

async function relay(
  { handle, sql, extraction }: WholeQuery,
  { session, relation, columns }: Staging,
  job: Job,
): Promise<number> {
  const on = { connection: extraction.connection, relation: extraction.relation }
  let [rows, bytes] = [0, 0]
  job.emit({ kind: 'extracting', ...on, sql })
  await handle.use('read', async (source) => {
    async function* chunks(): AsyncGenerator<Uint8Array> {
      for await (const chunk of source.relay?.send(sql, (count) => (rows = count)) ?? []) {
        stopIfCancelled(job.signal)
        bytes += chunk.length
        yield chunk
        job.emit({ kind: 'extract-progress', ...on, bytes })
      }
    }
    const names = columns.map(({ column }) => column.name)
    await cancellable(source, job, async () => session.relay?.receive(relation, names, chunks()))
  })
  job.emit({ kind: 'extracted', ...on, rows, bytes })
  job.extractions.push({ ...on, sql, rows, bytes })
  return rows
}
