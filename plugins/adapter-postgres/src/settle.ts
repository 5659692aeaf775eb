import { postgresDialect } from '@dvt/adapter-kit'
import type { CatalogColumn, LogicalType } from '@dvt/adapter-sdk'

import type { Fetch } from './types.ts'

/** The decimals, then the whole digits, that a column's values need. `min_scale` is NULL for NaN and the infinities. */
function measures(column: CatalogColumn): string[] {
  const name = postgresDialect.names.quote(column.name)
  const both = (value: string): string[] => [
    `max(min_scale(${value}))`,
    `length(ltrim(trunc(max(abs(${value})) FILTER (WHERE min_scale(${value}) IS NOT NULL))::text, '0'))`,
  ]
  return column.type.kind === 'list'
    ? both('item::numeric').map((measure) => `max((SELECT ${measure} FROM unnest(${name}) AS items(item)))`)
    : both(`${name}::numeric`)
}

/** Gives each `numeric` that declares no scale, or more than 38 digits, the scale that its values need, in one scan. */
export async function settleNumerics(
  fetch: Fetch,
  from: string,
  columns: readonly CatalogColumn[],
): Promise<readonly CatalogColumn[]> {
  const unsettled = columns.filter((column) => column.unsettled)
  if (unsettled.length === 0) return columns
  const [row = []] = await fetch(`SELECT ${unsettled.flatMap(measures).join(', ')} FROM ${from}`)
  return columns.map((column) => {
    if (!column.unsettled) return column
    const at = unsettled.indexOf(column) * 2
    const scale = Number(row[at])
    const digits = scale + Number(row[at + 1])
    if (digits > 38) return { ...column, unsettled: false, inexact: `its values need ${digits} digits, and a decimal holds 38` }
    const element: LogicalType = { kind: 'decimal', precision: 38, scale }
    return { ...column, unsettled: false, type: column.type.kind === 'list' ? { kind: 'list', element } : element }
  })
}
