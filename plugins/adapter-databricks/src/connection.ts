import { setTimeout as sleep } from 'node:timers/promises'

import { splitStatements } from '@dvt/adapter-kit'
import { type ConnectContext, type Connection, DvtError, type QueryResult, type Row } from '@dvt/adapter-sdk'

import { databricksCatalog } from './catalog.ts'
import type { Profile } from './profile.ts'
import { openSession, type Page, type Session } from './session.ts'

export interface DatabricksConnection extends Connection, Pick<Session, 'transfer'> {}

/** The driver does not repeat this request, and a warehouse that is starting may refuse it. */
async function signIn(profile: Profile, projectDir: string, retries: number): Promise<Session> {
  try {
    return await openSession(profile, projectDir)
  } catch (error) {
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
  const changed = columns[0]?.name === 'num_affected_rows' ? rows[0]?.[0] : undefined
  return { columns, rows, rowsAffected: changed ? Number(changed) : undefined }
}

export async function connect(profile: Profile, { projectDir }: ConnectContext): Promise<DatabricksConnection> {
  const session = await signIn(profile, projectDir, profile.connect_retries)

  async function* batches(sql: string): AsyncGenerator<readonly Row[]> {
    for await (const { rows } of session.pages(sql)) if (rows.length > 0) yield rows
  }

  const query: Connection['query'] = async (text, options) => {
    let result: QueryResult = { columns: [], rows: [] }
    for (const { sql } of splitStatements(text, 'backslash')) result = await gather(session.pages(sql), options?.maxRows)
    return result
  }

  return {
    query,
    read: ({ sql }) => ({ kind: 'rows', batches: batches(sql) }),
    catalog: databricksCatalog(query),
    transfer: session.transfer,
    cancel: session.cancel,
    close: session.close,
  }
}
