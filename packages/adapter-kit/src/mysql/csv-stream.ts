import { CsvChunks, fieldForms } from './row-packets.ts'
import type { Wire } from './wire.ts'

const chunkBytes = 1 << 20
const chunksAhead = 4

/** The rows of a SELECT as CSV. The socket is paused while the consumer is behind. */
export async function* streamCsv(wire: Wire, sql: string): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = []
  let wake = (): void => {}
  let wanted = true
  let outcome: { readonly error?: unknown } | undefined

  const csv = new CsvChunks(chunkBytes, (chunk) => {
    if (ready.push(chunk) >= chunksAhead && !outcome) wire.client.pause()
    wake()
  })
  const finished = wire
    .send(sql, {
      onResult(fields) {
        const forms = fieldForms(fields)
        return (packet) => wanted && csv.add(packet, forms)
      },
    })
    .then(
      () => {
        outcome = {}
        csv.flush()
      },
      (error: unknown) => (outcome = { error }),
    )
    .then(() => wake())

  try {
    for (;;) {
      if (outcome?.error) throw outcome.error
      const chunk = ready.shift()
      if (chunk) yield chunk
      else if (outcome) return
      else {
        await new Promise<void>((resolve) => {
          wake = resolve
          wire.client.resume()
        })
      }
    }
  } finally {
    wanted = false
    wire.client.resume()
    if (!outcome) await wire.cancel()
    await finished
  }
}
