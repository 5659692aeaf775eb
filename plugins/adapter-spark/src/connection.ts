import { setTimeout as sleep } from 'node:timers/promises'

import { splitStatements } from '@dvt/adapter-kit'
import { type ConnectContext, type Connection, DvtError, type QueryResult, type Row } from '@dvt/adapter-sdk'

import { sparkCatalog } from './catalog.ts'
import type { Profile } from './profile.ts'
import { openSession, type Page, type Session } from './session.ts'
import { StaleTables } from './stale-tables.ts'
import { openTransport, type Transport } from './transport.ts'

async function signIn(profile: Profile, projectDir: string, retries: number): Promise<Session> {
  let transport: Transport | undefined
  try {
    transport = await openTransport(profile, projectDir)
    return await openSession(transport, profile)
  } catch (error) {
    transport?.close()
    if (retries === 0 || !(error instanceof DvtError) || !error.transient) throw error
    await sleep(profile.connect_timeout * 1000)
    return signIn(profile, projectDir, retries - 1)
  }
}

async function gather(pages: AsyncIterable<Page>, maxRows: number = Infinity): Promise<QueryResult> {
  const rows: Row[] = []
  let columns: Page['columns'] = []
  for await (const page of pages) {
    columns = page.columns
    rows.push(...page.rows.slice(0, maxRows - rows.length))
    if (rows.length >= maxRows) break
  }
  // A command with no result is given one empty column.
  return rows.length === 0 && columns.length === 1 && columns[0]?.name === 'Result' ? { columns: [], rows } : { columns, rows }
}

export async function connect(profile: Profile, { projectDir }: ConnectContext): Promise<Connection> {
  const session = await signIn(profile, projectDir, profile.connect_retries)
  const stale = new StaleTables(`${profile.host}:${profile.port}`)

  async function* pages(sql: string): AsyncGenerator<Page> {
    // Some of them are gone by now.
    for (const table of stale.take()) await Promise.allSettled([gather(session.pages(`REFRESH TABLE ${table}`))])
    try {
      yield* session.pages(sql)
    } finally {
      stale.ran(sql)
    }
  }

  async function* batches(sql: string): AsyncGenerator<readonly Row[]> {
    for await (const { rows } of pages(sql)) if (rows.length > 0) yield rows
  }

  const query: Connection['query'] = async (text, options) => {
    let result: QueryResult = { columns: [], rows: [] }
    for (const { sql } of splitStatements(text, 'backslash')) result = await gather(pages(sql), options?.maxRows)
    return result
  }

  return {
    query,
    read: ({ sql }) => ({ kind: 'rows', batches: batches(sql) }),
    catalog: sparkCatalog(query),
    cancel: async () => session.cancel(),
    close: () => session.close(),
  }
}
