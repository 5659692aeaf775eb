import type { LogicalType, Row, TextValue } from '@dvt/adapter-sdk'

import type { Field, Packet } from './driver.ts'
import { mysqlColumn } from './types.ts'
import { fieldType } from './wire-types.ts'

// A row packet is its values in order: 0xFB for NULL, or a length and then that many bytes of text.

const nullMarker = 0xfb
const quote = 0x22
const comma = 0x2c
const newline = 0x0a

/** What a column's bytes need in order to become a `TextValue`. */
const forms = { plain: 0, text: 1, hex: 2, instant: 3, bits: 4 } as const

const formsByKind: Partial<Record<LogicalType['kind'], number>> = {
  text: forms.text,
  json: forms.text,
  bytes: forms.hex,
  timestamptz: forms.instant,
}

export function fieldForms(fields: readonly Field[]): Uint8Array {
  return Uint8Array.from(fields, (field) => {
    const { type, traits } = mysqlColumn({ name: field.name, declared: fieldType(field) })
    return traits?.dataType === 'bit' ? forms.bits : (formsByKind[type.kind] ?? forms.plain)
  })
}

/** How many bytes of length follow a first byte above 0xFB. */
function lengthBytes(first: number): number {
  return first === 0xfc ? 2 : first === 0xfd ? 3 : 8
}

function valueText(form: number | undefined, buffer: Buffer, start: number, end: number): string {
  if (form === forms.hex) return buffer.toString('hex', start, end)
  if (form === forms.bits) return BigInt(`0x0${buffer.toString('hex', start, end)}`).toString()
  return buffer.toString('utf8', start, end) + (form === forms.instant ? '+00' : '')
}

export function packetRow({ buffer, offset }: Packet, columns: Uint8Array): Row {
  let at = offset
  return Array.from(columns, (form): TextValue => {
    let length = buffer.readUInt8(at++)
    if (length === nullMarker) return null
    if (length > nullMarker) {
      const size = lengthBytes(length)
      length = buffer.readUIntLE(at, Math.min(size, 6))
      at += size
    }
    at += length
    return valueText(form, buffer, at - length, at)
  })
}

/** Rewrites row packets as CSV, byte by byte, so that no value becomes a JavaScript string. */
export class CsvChunks {
  readonly #chunkBytes: number
  readonly #emit: (chunk: Uint8Array) => void
  #chunk = Buffer.alloc(0)
  #used = 0

  constructor(chunkBytes: number, emit: (chunk: Uint8Array) => void) {
    this.#chunkBytes = chunkBytes
    this.#emit = emit
  }

  add({ buffer, offset, end }: Packet, columns: Uint8Array): void {
    // No value more than doubles, apart from a few bytes of quotes, zone or digits.
    const most = 2 * (end - offset) + 8 * columns.length
    if (this.#used + most > this.#chunk.length) {
      this.flush()
      this.#chunk = Buffer.allocUnsafe(Math.max(most, this.#chunkBytes))
    }
    const out = this.#chunk
    let to = this.#used
    let at = offset
    for (let column = 0; column < columns.length; column++) {
      let length = buffer[at++] as number
      if (length !== nullMarker) {
        if (length > nullMarker) {
          const size = lengthBytes(length)
          length = buffer.readUIntLE(at, Math.min(size, 6))
          at += size
        }
        const stop = at + length
        const form = columns[column]
        if (form === forms.text || length === 0) {
          out[to++] = quote
          while (at < stop) {
            const byte = buffer[at++] as number
            if (byte === quote) out[to++] = quote
            out[to++] = byte
          }
          out[to++] = quote
        } else if (form === forms.plain || form === forms.instant) {
          while (at < stop) out[to++] = buffer[at++] as number
          if (form === forms.instant) {
            out[to++] = 0x2b
            out[to++] = 0x30
            out[to++] = 0x30
          }
        } else {
          to += out.write(valueText(form, buffer, at, stop), to, 'latin1')
          at = stop
        }
      }
      out[to++] = comma
    }
    out[to - 1] = newline
    this.#used = to
  }

  flush(): void {
    if (this.#used === 0) return
    const full = this.#chunk.subarray(0, this.#used)
    this.#chunk = this.#chunk.subarray(this.#used)
    this.#used = 0
    this.#emit(full)
  }
}
