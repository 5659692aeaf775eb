import { readFile } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'

import type { DBSQLClient } from '@databricks/sql'
import { type CatalogColumn, engineError, type Row } from '@dvt/adapter-sdk'

import { databricksError } from './errors.ts'
import type { Profile } from './profile.ts'
import { resultColumns, textOf } from './values.ts'

type ConnectionOptions = Parameters<DBSQLClient['connect']>[0]
type DriverSession = Awaited<ReturnType<DBSQLClient['openSession']>>
type Operation = Awaited<ReturnType<DriverSession['executeStatement']>>

export interface Page {
  readonly columns: readonly CatalogColumn[]
  readonly rows: readonly Row[]
}

export interface Session {
  /** Yields at least once. Stops the statement if left early. */
  pages(statement: string): AsyncGenerator<Page>
  /** Runs a PUT of `localFile`, or a REMOVE. */
  transfer(statement: string, localFile: string): Promise<void>
  cancel(): Promise<void>
  close(): Promise<void>
}

const maxRows = 10_000

/** Shared by the run's sessions, so that the browser opens once. */
const oauthTokens = new Map<
  string,
  Parameters<NonNullable<Extract<ConnectionOptions, { authType: 'databricks-oauth' }>['persistence']>['persist']>[1]
>()

function signIn(profile: Profile): ConnectionOptions {
  const { host, port, http_path: path, token, azure_client_secret: entraSecret } = profile
  if (token) return { host, port, path, token }
  const oauthClientId = entraSecret ? profile.azure_client_id : profile.client_id
  const key = `${host} ${oauthClientId}`
  return {
    host,
    port,
    path,
    oauthClientId,
    authType: 'databricks-oauth',
    oauthClientSecret: entraSecret ?? profile.client_secret,
    azureTenantId: profile.azure_tenant_id,
    useDatabricksOAuthInAzure: !entraSecret,
    persistence: { read: async () => oauthTokens.get(key), persist: async (_, granted) => void oauthTokens.set(key, granted) },
  }
}

async function open(profile: Profile, projectDir: string): Promise<[DBSQLClient, DriverSession]> {
  const driver = await import('@databricks/sql')
  // The driver's own logger prints to the console.
  const client = new driver.DBSQLClient({ logger: { log: () => undefined } })
  client.on('error', () => undefined)
  // The server then sends timestamps and decimals as text, which the driver leaves alone. No option of `connect` reaches these two.
  Object.assign(client.getConfig(), { useArrowNativeTypes: false, cloudFetchConcurrentDownloads: 3 })
  await client.connect({
    ...signIn(profile),
    customCaCert: profile.ssl_ca ? await readFile(resolve(projectDir, profile.ssl_ca)) : undefined,
    userAgentEntry: 'dvt',
    telemetryEnabled: false,
    preserveBigNumericPrecision: true,
  })
  try {
    const configuration = profile.session_properties
    return [client, await client.openSession({ initialCatalog: profile.database, configuration })]
  } catch (error) {
    await Promise.allSettled([client.close()])
    throw error
  }
}

export async function openSession(profile: Profile, projectDir: string): Promise<Session> {
  const [client, session] = await open(profile, projectDir).catch((error: unknown) =>
    Promise.reject(databricksError(error, 'connecting')),
  )
  let running: Operation | undefined
  let cancelled = false

  return {
    async *pages(statement) {
      cancelled = false
      try {
        // The server holds this call for some seconds, during which there is nothing to cancel.
        running = await session.executeStatement(statement, { maxRows })
        if (cancelled) await running.cancel()
        await running.finished()
        const columns = resultColumns((await running.getSchema())?.columns ?? [])
        do {
          const records = (await running.fetchChunk({ maxRows })) as Record<string, unknown>[]
          yield { columns, rows: records.map((record) => columns.map((column) => textOf(record[column.name], column))) }
        } while (await running.hasMoreRows())
        // A cancelled operation says that it has no more rows.
        if (cancelled) await running.finished()
      } catch (error) {
        // A poll that was under way may bring the cancellation back as an ordinary failure.
        throw cancelled ? engineError('cancelled', 'The statement was cancelled.') : databricksError(error, 'connected')
      } finally {
        await Promise.allSettled([running?.close()])
        running = undefined
      }
    },
    async transfer(statement, localFile) {
      try {
        // Without the folder, the statement succeeds and nothing is moved.
        await (await session.executeStatement(statement, { stagingAllowedLocalPath: dirname(localFile) })).close()
      } catch (error) {
        throw databricksError(error, 'connected')
      }
    },
    async cancel() {
      cancelled = true
      await Promise.allSettled([running?.cancel()])
    },
    close: async () => void (await Promise.allSettled([client.close()])),
  }
}
