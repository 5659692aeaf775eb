import type { FieldWriter } from './binary-output.ts'

/** One number's digits in base 10,000, least significant first. 39 digits and their padding need eleven. */
const digits = new Uint16Array(12)

/** A number's magnitude in 32-bit words, least significant first. */
const words = new Uint32Array(4)

/** Divides the first `count` words in place, and returns the remainder. No step exceeds 2^46, so doubles are exact. */
function divide(count: number, divisor: number): number {
  let remainder = 0
  for (let index = count - 1; index >= 0; index--) {
    const dividend = remainder * 2 ** 32 + (words[index] ?? 0)
    const quotient = Math.floor(dividend / divisor)
    words[index] = quotient
    remainder = dividend - quotient * divisor
  }
  return remainder
}

/** Writes little-endian integers of `width` bytes, with `scale` decimals, as `numeric`. */
export function numericWriter(data: DataView, width: number, signed: boolean, scale: number): FieldWriter {
  const fractionDigits = Math.ceil(scale / 4)
  // The point falls between two digits, so the last one is padded with zeros.
  const padding = 10 ** (fractionDigits * 4 - scale)
  const wordCount = Math.ceil(width / 4)
  return (row, out) => {
    const start = row * width
    const negative = signed && data.getInt8(start + width - 1) < 0
    let carry = 1
    for (let index = 0; index < wordCount; index++) {
      const word = width === 2 ? data.getInt16(start, true) : data.getInt32(start + index * 4, true)
      words[index] = negative ? ~word + carry : word
      if (word !== 0) carry = 0
    }
    let count = 0
    for (let used = wordCount; ; count++) {
      while (used > 0 && words[used - 1] === 0) used--
      if (used === 0) break
      digits[count] = count === 0 ? divide(used, 10_000 / padding) * padding : divide(used, 10_000)
    }
    const at = out.field(8 + count * 2)
    const { view } = out
    view.setInt16(at, count)
    view.setInt16(at + 2, count - fractionDigits - 1)
    view.setInt16(at + 4, negative ? 0x4000 : 0)
    view.setInt16(at + 6, scale)
    for (let index = 0; index < count; index++) view.setInt16(at + 8 + index * 2, digits[count - 1 - index] ?? 0)
  }
}
