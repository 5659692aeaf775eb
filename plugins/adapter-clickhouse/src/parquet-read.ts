import { engineError } from '@dvt/adapter-sdk'

import { clientError, trailingError } from './errors.ts'

/** The most that a server writes about an exception. */
const tailBytes = 16 * 1024

/** Passes a Parquet file through. A reply that fails after its first byte still has status 200, so only its end tells. */
export async function* wholeParquet(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let tail: Uint8Array = new Uint8Array()
  const ending = (): string => Buffer.from(tail).toString()
  try {
    for await (const chunk of body) {
      tail = (chunk.length >= tailBytes ? chunk : Buffer.concat([tail, chunk])).subarray(-tailBytes)
      yield chunk
    }
  } catch (error) {
    throw trailingError(ending()) ?? clientError(error)
  }
  if (tail.length > 4 && ending().endsWith('PAR1')) return
  throw trailingError(ending()) ?? engineError('connection-lost', 'The reply ended before the last row.')
}
