import { splitStatements } from '@dvt/adapter-kit'
import type { ConnectContext, Connection, QueryOptions, QueryResult, Row } from '@dvt/adapter-sdk'

import { type TrinoCatalog, trinoCatalog } from './catalog.ts'
import { openClient } from './client.ts'
import type { Profile } from './profile.ts'
import { type Headers, SessionHeaders } from './session-headers.ts'
import { type Part, Statement } from './statement.ts'

export interface TrinoConnection extends Connection {
  /** `properties` are session properties for this call alone. */
  query(sql: string, options?: QueryOptions & { readonly properties?: Headers }): Promise<QueryResult>
  readonly catalog: TrinoCatalog
}

async function gather(parts: AsyncIterable<Part>, maxRows: number): Promise<QueryResult> {
  const rows: Row[] = []
  let last: Part = { columns: [], rows: [] }
  for await (const part of parts) {
    last = { ...part, updateCount: part.updateCount ?? last.updateCount }
    for (const row of part.rows) if (rows.length < maxRows) rows.push(row)
    // Leaving early would undo a statement that writes.
    if (part.rows.length > 0 && rows.length >= maxRows && !part.updateType) break
  }
  const { columns, updateType, updateCount: rowsAffected } = last
  if (!updateType) return { columns, rows }
  return {
    columns: [],
    rows: [],
    rowsAffected,
    status: rowsAffected === undefined ? updateType : `${updateType} ${rowsAffected}`,
  }
}

/** Nothing is sent until the first statement: Trino has no sessions to open. */
export async function connect(profile: Profile, { projectDir }: ConnectContext): Promise<TrinoConnection> {
  const client = await openClient(profile, projectDir)
  const session = new SessionHeaders(profile)
  let running: Statement | undefined

  const query: TrinoConnection['query'] = async (sql, { maxRows = Infinity, properties = {} } = {}) => {
    let result: QueryResult = { columns: [], rows: [] }
    for (const statement of splitStatements(sql, 'standard')) {
      running = new Statement(client, session, statement, properties)
      result = await gather(running.parts(), maxRows)
    }
    return result
  }

  async function* batches(sql: string): AsyncGenerator<readonly Row[]> {
    running = new Statement(client, session, { sql, offset: 0 }, {})
    for await (const { rows } of running.parts()) if (rows.length > 0) yield rows
  }

  return {
    query,
    read: ({ sql }) => ({ kind: 'rows', batches: batches(sql) }),
    catalog: trinoCatalog(query, profile),
    cancel: async () => running?.cancel(),
    close: async () => client.close(),
  }
}
