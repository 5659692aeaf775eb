import { Readable } from 'node:stream'

import fc from 'fast-check'
import { expect, test } from 'vitest'

import { jsonBatches } from './json-batches.ts'

const awkward = fc.string({ unit: fc.constantFrom('"', ',', '\n', '\r', '\\', '\0', 'a', 'ñ', '🙂') })
const value = fc.oneof(fc.constant(null), awkward, fc.integer())

const csvField = (field: string | number | null) =>
  typeof field === 'string' ? `"${field.replaceAll('"', '""')}"` : (field ?? '')

test('CSV becomes the same rows as JSON, wherever chunks and batches end', async () => {
  const table = fc.array(fc.array(value, { minLength: 1, maxLength: 4 }))
  const sameRows = fc.asyncProperty(
    table,
    fc.integer({ min: 1, max: 40 }),
    fc.integer({ min: 1, max: 80 }),
    async (rows, size, batchBytes) => {
      const csv = Buffer.from(rows.map((row) => `${row.map(csvField).join(',')}\n`).join(''))
      const chunks = Array.from({ length: Math.ceil(csv.length / size) }, (_, index) =>
        csv.subarray(index * size, (index + 1) * size),
      )
      const parsed = []
      for await (const batch of jsonBatches(Readable.from(chunks), batchBytes))
        parsed.push(...JSON.parse(Buffer.from(batch).toString()))
      expect(parsed).toEqual(rows.map((row) => row.map((field) => (field === null ? null : String(field)))))
    },
  )
  await fc.assert(sameRows, { seed: 1, numRuns: 200 })
})
