import { trinoColumn } from '@dvt/adapter-kit'
import { duckdbType, DvtError, type LoadContext } from '@dvt/adapter-sdk'

import type { TrinoConnection } from './connection.ts'
import type { Profile } from './profile.ts'

/** The digits of a second, or the characters, that a type is limited to. */
const sizeOf = (type: string): number => Number(/^(?:time|timestamp|varchar|char)\((\d+)/.exec(type)?.[1] ?? Infinity)

/** A connector may give a new table's column the nearest type that it has, without a word, and would then round what is loaded. */
export async function requireTypesKept({ connection, staging, columns }: LoadContext<Profile, TrinoConnection>): Promise<void> {
  const created = await connection.catalog.columns(staging)
  for (const [index, { name, nativeType }] of columns.entries()) {
    const given = created[index]
    if (!given) continue
    const [wanted, kept] = [trinoColumn(nativeType).type, given.type].map((type) => duckdbType(type).toLowerCase())
    if (wanted === kept && sizeOf(given.nativeType) >= Math.min(sizeOf(nativeType), 2 ** 24 - 1)) continue
    throw new DvtError({
      code: 'DVT031',
      message: `Column ${name} needs ${nativeType}, and the catalog ${staging.database} made it ${given.nativeType}.`,
      fix: `Cast ${name} to varchar in the model, or build the model in an Iceberg catalog.`,
    })
  }
}
