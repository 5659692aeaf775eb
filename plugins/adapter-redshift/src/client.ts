import { Readable } from 'node:stream'

import { postgresCancel, postgresError, tlsAttempts } from '@dvt/adapter-kit'
import type { DvtError, Row } from '@dvt/adapter-sdk'
import type { Client, FieldDef, Connection as Wire } from 'pg'

import { address, type Profile } from './profile.ts'
import { signIn } from './sign-in.ts'

export async function openClient(profile: Profile, projectDir: string): Promise<Client> {
  const [{ default: pg }, login] = await Promise.all([import('pg'), signIn(profile)])
  const { host, port, database } = profile
  let failure: DvtError | undefined
  for (const ssl of await tlsAttempts(profile, projectDir)) {
    const client = new pg.Client({
      host,
      port,
      database,
      ...login,
      application_name: 'dbt',
      ssl: ssl && { ...ssl },
      connectionTimeoutMillis: profile.connect_timeout * 1000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 60_000,
    })
    // A lost connection also fails the pending call. Unheard, this event would end the process.
    client.on('error', () => {})
    try {
      await client.connect()
      return client
    } catch (error) {
      client.connection.stream.destroy()
      failure = postgresError(error, { address: address(profile) })
      // Redshift answers a wrong password with 28000 too, so only a server without TLS is tried in the clear.
      if (failure.code !== 'DVT107') break
    }
  }
  throw failure
}

export type Reply =
  | { readonly kind: 'fields'; readonly fields: readonly FieldDef[] }
  | { readonly kind: 'rows'; readonly rows: readonly Row[] }
  | { readonly kind: 'complete'; readonly tag: string }

/** The server's replies as raw text, with back-pressure. Redshift has no COPY TO STDOUT, and a cursor's result has a size limit. */
export async function* send(client: Client, sent: string): AsyncGenerator<Reply> {
  const socket = client.connection.stream
  const replies = new Readable({ objectMode: true, highWaterMark: 4, read: () => socket.resume() })
  let rows: Row[] = []
  let size = 0
  let finished = false
  const flush = (): void => {
    if (rows.length > 0 && !replies.destroyed && !replies.push({ kind: 'rows', rows })) socket.pause()
    rows = []
    size = 0
  }
  const outcome = new Promise<Error | undefined>((resolve) => {
    const finish = (error?: Error): void => {
      finished = true
      replies.push(null)
      socket.resume()
      resolve(error)
    }
    client.query({
      submit: (wire: Wire) => wire.query(sent),
      handleRowDescription: ({ fields }: { fields: FieldDef[] }) => replies.push({ kind: 'fields', fields }),
      handleDataRow({ fields, length }: { fields: Row; length: number }) {
        size += length
        if (rows.push(fields) >= 2048 || size > 1 << 20) flush()
      },
      handleCommandComplete({ text }: { text: string }) {
        flush()
        replies.push({ kind: 'complete', tag: text })
      },
      handleEmptyQuery() {},
      handleError: finish,
      handleReadyForQuery: () => finish(),
    })
  })
  try {
    yield* replies
  } finally {
    socket.resume()
    if (!finished) await postgresCancel(client)
    await outcome
  }
  const error = await outcome
  if (error) throw postgresError(error, { sent })
}
