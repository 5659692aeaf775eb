import type { LogicalType } from '@dvt/adapter-sdk'

import type { Scratch } from './scratch.ts'

/**
 * The type for a column of numbers, where `digits` is the text of each without adornment. As in dbt, whole numbers are integers and
 * others are doubles; but where those would overflow or round, it is a wider integer or a decimal. Undefined above 38 digits.
 */
export async function exactNumberType(scratch: Scratch, from: string, digits: string): Promise<LogicalType | undefined> {
  const parts = String.raw`select v, ltrim(split_part(v, '.', 1), '+-0') as whole, rtrim(split_part(v, '.', 2), '0') as fraction
    from (select ${digits} as v from ${from}) where v is not null`
  const [row = []] = await scratch.rows(`select max(strlen(whole)), max(strlen(fraction)),
    bool_and(try_cast(v as integer) is not null), bool_and(try_cast(v as bigint) is not null),
    bool_and(strlen(trim(whole || fraction, '0')) <= 15 or try_cast(v as double)::varchar = v) from (${parts})`)
  const [wholeDigits, scale] = [Number(row[0]), Number(row[1])]
  const [fits32, fits64, fitsDouble] = row.slice(2).map((value) => value === 'true')
  if (scale === 0 && fits64) return { kind: 'integer', bits: fits32 ? 32 : 64, signed: true }
  if (scale > 0 && fitsDouble) return { kind: 'float', bits: 64 }
  return wholeDigits + scale <= 38 ? { kind: 'decimal', precision: 38, scale } : undefined
}
