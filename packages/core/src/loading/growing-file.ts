import { open, writeFile } from 'node:fs/promises'
import { setTimeout } from 'node:timers/promises'

import { spoolFailure } from '../compute/failures.ts'

const chunkBytes = 1024 * 1024

/** The bytes of a file, handed out while `write` is still adding to it. `stop` asks `write` to give up. */
export async function* growingFile(path: string, write: () => Promise<unknown>, stop: () => void): AsyncGenerator<Uint8Array> {
  await writeFile(path, '', { mode: 0o600 }).catch((error: unknown) => Promise.reject(spoolFailure(error)))
  const file = await open(path, 'r')
  let ended = false
  const writing = write()
  const settled = Promise.allSettled([writing]).then(() => (ended = true))
  try {
    for (let buffer = Buffer.allocUnsafe(chunkBytes); ;) {
      // Only a read that began after the writer ended can prove that nothing is left.
      const last = ended
      if (last) await writing
      const { bytesRead } = await file.read(buffer, 0, chunkBytes, null)
      if (bytesRead > 0) {
        yield buffer.subarray(0, bytesRead)
        buffer = Buffer.allocUnsafe(chunkBytes)
      } else if (last) return
      else await Promise.race([settled, setTimeout(5)])
    }
  } finally {
    if (!ended) stop()
    await Promise.all([settled, file.close()])
  }
}
