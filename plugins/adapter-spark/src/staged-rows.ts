import type { Connection, RelationName } from '@dvt/adapter-sdk'

import { dialect } from './dialect.ts'

/** Spark does not say how many rows an INSERT wrote. */
export async function stagedRows(connection: Connection, staging: RelationName): Promise<number> {
  const { rows } = await connection.query(`SELECT count(*) FROM ${dialect.relation(staging)}`)
  return Number(rows[0]?.[0])
}
