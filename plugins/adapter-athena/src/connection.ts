import { randomUUID } from 'node:crypto'
import { setTimeout } from 'node:timers/promises'

import type { QueryExecution } from '@aws-sdk/client-athena'
import { splitStatements } from '@dvt/adapter-kit'
import { type Connection, engineError, type QueryResult, type Row } from '@dvt/adapter-sdk'

import { athenaCatalog } from './catalog.ts'
import { backticked, leftoverOf } from './ddl.ts'
import { athenaError } from './errors.ts'
import { deleteFolder, orphanedFolder } from './files.ts'
import { clientOptions, dataFolder, type Profile } from './profile.ts'
import { resultPages } from './results.ts'

const maxStatementBytes = 262_144

/** Gives a new table its folder, and leaves the session's own catalog out of Hive DDL. */
function finished(sql: string, profile: Profile): string {
  const folder = (_: string, path: string): string => `'${dataFolder(profile).replaceAll("'", "''")}${path}/${randomUUID()}/'`
  const catalog = `${backticked(profile.database.toLowerCase())}.`
  return sql
    .replace(/(?<=location =? ?)'dvt-data:([\w/]+)'/i, folder)
    .replaceAll(/(?<=(?:table|exists|to) )`[^`]+`\.(?=`[^`]+`\.`)/gi, (name) => (name === catalog ? '' : name))
}

export async function connect(profile: Profile): Promise<Connection> {
  // The SDK would print a warning about Node 20 into the run's output.
  process.env['AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED'] ??= 'true'
  const { Athena } = await import('@aws-sdk/client-athena')
  const client = new Athena({ ...clientOptions(profile), endpoint: profile.endpoint_url })
  const catalog = athenaCatalog(client, profile)
  let cancelled = false

  async function execute(sql: string): Promise<QueryExecution> {
    if (Buffer.byteLength(sql) > maxStatementBytes)
      throw engineError('sql', `Athena takes statements of ${maxStatementBytes} bytes at most.`)
    const { QueryExecutionId } = await client.startQueryExecution({
      QueryString: sql,
      // The same in each of the SDK's retries, so that a statement runs once.
      ClientRequestToken: randomUUID(),
      QueryExecutionContext: { Catalog: profile.database, Database: profile.schema.toLowerCase() },
      ResultConfiguration: { OutputLocation: profile.s3_staging_dir },
      WorkGroup: profile.work_group,
    })
    for (let wait = 50; ; wait *= 1.5) {
      if (cancelled) await client.stopQueryExecution({ QueryExecutionId })
      const { QueryExecution: execution = {} } = await client
        .getQueryExecution({ QueryExecutionId })
        .catch(async (error: unknown) => {
          await Promise.allSettled([client.stopQueryExecution({ QueryExecutionId })])
          // It may have taken effect, so it must not be tried again.
          const message = `The outcome of query ${QueryExecutionId} is unknown: ${String(error)}`
          throw engineError('connection-lost', message, { transient: false })
        })
      const { State, StateChangeReason } = execution.Status ?? {}
      if (State === 'SUCCEEDED') return { ...execution, QueryExecutionId }
      if (State === 'FAILED') throw athenaError(StateChangeReason)
      if (State === 'CANCELLED') throw engineError('cancelled', StateChangeReason ?? 'The query was cancelled.')
      await setTimeout(Math.min(wait, profile.poll_interval * 1000))
    }
  }

  async function* run(text: string): AsyncGenerator<QueryResult> {
    cancelled = false
    try {
      const { sql: statements, leftover } = leftoverOf(text)
      const folder = leftover && (await orphanedFolder(profile, leftover, await catalog.hiveFolder(leftover.table)))
      let last: QueryExecution | undefined
      for (const { sql } of splitStatements(statements, 'standard')) last = await execute(finished(sql, profile))
      if (folder) await deleteFolder(profile, folder)
      if (last) yield* resultPages(client, last)
    } catch (error) {
      throw athenaError(error)
    }
  }

  async function* read(sql: string): AsyncGenerator<readonly Row[]> {
    for await (const { rows } of run(sql)) if (rows.length > 0) yield rows
  }

  return {
    async query(sql, { maxRows = Infinity } = {}) {
      let first: QueryResult | undefined
      const rows: Row[] = []
      for await (const page of run(sql)) {
        first ??= page
        if (rows.push(...page.rows.slice(0, maxRows - rows.length)) >= maxRows) break
      }
      return { columns: [], ...first, rows }
    },
    read: ({ sql }) => ({ kind: 'rows', batches: read(sql) }),
    catalog,
    async cancel() {
      cancelled = true
    },
    close: async () => client.destroy(),
  }
}
