import { Readable } from 'node:stream'

import { postgresCancel, postgresError } from '@dvt/adapter-kit'
import type { Client, Connection } from 'pg'

const chunkBytes = 256 * 1024

/** Statements sent together share a transaction, which these settings last for. A hook may have changed the session's. */
const prefix = `SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO'; SET LOCAL IntervalStyle = 'postgres';
SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex'; COPY (`

/**
 * Streams a SELECT. The server sends a message for each row, so chunks hold whole rows. This is written on the driver's own
 * hooks because pg-copy-streams cuts chunks anywhere, and ends before the server has said that the statement succeeded.
 */
export async function* copyOut(
  client: Client,
  select: string,
  format: 'csv' | 'binary' = 'csv',
  done?: (rows: number) => void,
): AsyncGenerator<Uint8Array> {
  const sent = `${prefix}${select}\n) TO STDOUT (FORMAT ${format})`
  const socket = client.connection.stream
  const chunks = new Readable({ objectMode: true, highWaterMark: 4, read: () => socket.resume() })
  let chunk = Buffer.allocUnsafe(chunkBytes)
  let size = 0
  let running = true
  const flush = (): void => {
    if (size > 0 && !chunks.push(chunk.subarray(0, size))) socket.pause()
    size = 0
  }
  const ended = new Promise<void>((resolve) => {
    const end = (): void => {
      running = false
      socket.resume()
      resolve()
    }
    client.query({
      submit: (connection: Connection) => connection.query(sent),
      handleCopyData({ chunk: row }: { chunk: Buffer }) {
        if (chunks.destroyed) return
        if (size + row.length > chunk.length) {
          flush()
          chunk = Buffer.allocUnsafe(Math.max(chunkBytes, row.length))
        }
        chunk.set(row, size)
        size += row.length
      },
      handleCommandComplete({ text }: { text: string }) {
        if (text.startsWith('COPY ')) done?.(Number(text.slice('COPY '.length)))
      },
      handleReadyForQuery() {
        flush()
        chunks.push(null)
        end()
      },
      handleError(error: Error) {
        chunks.destroy(postgresError(error, { sent, prefix: prefix.length }))
        end()
      },
    })
  })
  try {
    yield* chunks
  } finally {
    if (running) {
      socket.resume()
      await postgresCancel(client)
      await ended
    }
  }
}
