import { splitStatements } from '@dvt/adapter-kit'
import type { ConnectContext, Connection, QueryResult, Row } from '@dvt/adapter-sdk'

import { snowflakeCatalog } from './catalog.ts'
import type { Profile } from './profile.ts'
import { openSession, type Result, type Session } from './session.ts'
import { restHeaders } from './sign-in.ts'

export interface SnowflakeConnection extends Connection, Pick<Session, 'put'> {
  restHeaders(): Promise<Record<string, string>>
}

async function gather(result: Result, maxRows: number = Infinity): Promise<QueryResult> {
  const rows: Row[] = []
  for await (const batch of result.batches()) {
    rows.push(...batch.slice(0, maxRows - rows.length))
    if (rows.length >= maxRows) break
  }
  return { columns: result.columns, rows, rowsAffected: result.rowsAffected }
}

export async function connect(profile: Profile, { projectDir }: ConnectContext): Promise<SnowflakeConnection> {
  const session = await openSession(profile, projectDir)
  const run = async (sql: string): Promise<void> => {
    await session.execute(sql)
  }
  try {
    // An account may turn autocommit off. Formats and the zone are left alone, since models and snapshot ids depend on them.
    await run('ALTER SESSION SET AUTOCOMMIT = TRUE, ABORT_DETACHED_QUERY = TRUE, CLIENT_RESULT_CHUNK_SIZE = 48')
  } catch (error) {
    await session.close()
    throw error
  }

  const query: Connection['query'] = async (text, options) => {
    let last: Result | undefined
    for (const { sql } of splitStatements(text, 'dollar')) last = await session.execute(sql)
    return last ? gather(last, options?.maxRows) : { columns: [], rows: [] }
  }

  async function* batches(sql: string): AsyncGenerator<readonly Row[]> {
    yield* (await session.execute(sql)).batches()
  }

  return {
    query,
    read: ({ sql }) => ({ kind: 'rows', batches: batches(sql) }),
    catalog: {
      ...snowflakeCatalog(query),
      describe: async (sql) => (await session.execute(sql, { describeOnly: true })).columns,
    },
    transactions: { begin: () => run('BEGIN'), commit: () => run('COMMIT'), rollback: () => run('ROLLBACK') },
    put: session.put,
    restHeaders: () => restHeaders(profile, projectDir),
    cancel: session.cancel,
    close: session.close,
  }
}
