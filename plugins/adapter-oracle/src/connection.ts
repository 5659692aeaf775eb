import { resolve } from 'node:path'

import type { ConnectContext, Connection, QueryResult, Row } from '@dvt/adapter-sdk'
import type { BindDefinition, Connection as Client, ExecuteOptions, Result } from 'oracledb'

import { oracleCatalog } from './catalog.ts'
import type { Driver } from './driver.ts'
import { connectError, statementError } from './errors.ts'
import { connectString, type OracleProfile } from './profile.ts'
import { splitStatements, type Statement } from './statements.ts'
import { resultColumn, valueText } from './values.ts'

export type BoundRow = (string | Buffer | number | null)[]

export interface OracleConnection extends Connection {
  readonly driver: Driver
  /** Runs a statement once for each row, commits, and resolves to the rows affected. */
  executeMany(sql: string, rows: BoundRow[], binds: BindDefinition[]): Promise<number>
}

/** Only what decides how dvt's own text is read, and keys compared. Date formats stay as the user's models expect them. */
const pinned = "TIME_ZONE = '+00:00' NLS_NUMERIC_CHARACTERS = '.,' NLS_CALENDAR = 'GREGORIAN' NLS_COMP = 'BINARY'"

async function signIn(driver: Driver, profile: OracleProfile, projectDir: string): Promise<Client> {
  const folder = (path: string | undefined): string | undefined => (path ? resolve(projectDir, path) : undefined)
  const client = await driver.getConnection({
    user: profile.user,
    password: profile.password,
    connectString: connectString(profile),
    configDir: folder(profile.config_dir),
    walletLocation: folder(profile.wallet_location ?? process.env['WALLET_LOCATION']),
    walletPassword: profile.wallet_password ?? process.env['WALLET_PASSWORD'],
    retryCount: profile.retry_count,
    retryDelay: profile.retry_delay,
  })
  try {
    const { action, client_identifier: clientId, client_info: clientInfo, module = 'dvt' } = profile.session_info ?? {}
    const shown = Object.entries({ action, clientId, clientInfo, module }).filter(([, value]) => value !== undefined)
    Object.assign(client, Object.fromEntries(shown), { callTimeout: Math.ceil(profile.query_timeout * 1000) })
    await client.execute(`ALTER SESSION SET ${pinned} DDL_LOCK_TIMEOUT = ${Math.ceil(profile.lock_timeout)}`)
    return client
  } catch (error) {
    await Promise.allSettled([client.close()])
    throw error
  }
}

export async function connectOracle(driver: Driver, profile: OracleProfile, context: ConnectContext): Promise<OracleConnection> {
  const client = await signIn(driver, profile, context.projectDir).catch((error: unknown) => Promise.reject(connectError(error)))
  const coded = <Value>(work: Promise<Value>, statement?: Statement): Promise<Value> =>
    work.catch((error: unknown) => Promise.reject(statementError(error, statement)))
  let inTransaction = false

  // By default a NUMBER becomes a double, and a LOB a locator that costs round trips.
  const fetchTypeHandler: ExecuteOptions['fetchTypeHandler'] = ({ dbType }) => {
    if (dbType === driver.DB_TYPE_NUMBER || dbType === driver.DB_TYPE_CLOB || dbType === driver.DB_TYPE_NCLOB)
      return { type: driver.STRING }
    return dbType === driver.DB_TYPE_BLOB ? { type: driver.BUFFER } : undefined
  }

  function execute(statement: Statement, fetchArraySize: number): Promise<Result<unknown[]>> {
    const options = {
      resultSet: true,
      outFormat: driver.OUT_FORMAT_ARRAY,
      fetchArraySize,
      fetchTypeHandler,
      autoCommit: !inTransaction,
    }
    // A cached cursor would describe a table as it was before it was rebuilt.
    return coded(client.execute<unknown[]>(statement.sql, [], { ...options, keepInStmtCache: false }), statement)
  }

  async function* pages({ resultSet, metaData = [] }: Result<unknown[]>, size: number): AsyncGenerator<readonly Row[]> {
    if (!resultSet) return
    try {
      for (let rows = await coded(resultSet.getRows(size)); rows.length > 0; rows = await coded(resultSet.getRows(size))) {
        yield rows.map((row) => metaData.map((column, index) => valueText(row[index], column)))
      }
    } finally {
      await Promise.allSettled([resultSet.close()])
    }
  }

  const query: Connection['query'] = async (sql, { maxRows = Infinity } = {}) => {
    let outcome: QueryResult = { columns: [], rows: [] }
    for (const statement of splitStatements(sql)) {
      const result = await execute(statement, 500)
      const rows: Row[] = []
      for await (const page of pages(result, 500)) if (rows.push(...page) >= maxRows) break
      const { metaData = [], rowsAffected } = result
      outcome = { columns: metaData.map(resultColumn), rows: rows.slice(0, maxRows), rowsAffected, status: 'OK' }
    }
    return outcome
  }

  async function* read(sql: string, size: number): AsyncGenerator<readonly Row[]> {
    for (const statement of splitStatements(sql)) yield* pages(await execute(statement, size), size)
  }

  const end = (work: () => Promise<void>) => (): Promise<void> => {
    inTransaction = false
    return coded(work())
  }

  return {
    driver,
    query,
    read({ sql, columns }) {
      const large = columns.some(({ nativeType }) => /LOB|LONG|JSON|XML|VECTOR/.test(nativeType))
      return { kind: 'rows', batches: read(sql, large ? 100 : Math.min(5000, Math.ceil(200_000 / columns.length))) }
    },
    executeMany: async (sql, rows, bindDefs) =>
      (await coded(client.executeMany(sql, rows, { bindDefs, autoCommit: true }))).rowsAffected ?? 0,
    catalog: oracleCatalog(query),
    transactions: {
      begin: async () => void (inTransaction = true),
      commit: end(() => client.commit()),
      rollback: end(() => client.rollback()),
    },
    cancel: () => coded(client.break()),
    close: async () => void (await Promise.allSettled([client.close()])),
  }
}
