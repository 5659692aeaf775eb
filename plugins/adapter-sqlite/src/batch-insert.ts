import type { Encoder, LoadRoute } from '@dvt/adapter-sdk'

import type { SqliteConnection } from './connection.ts'
import { dialect } from './dialect.ts'
import { jsonBatches } from './json-batches.ts'
import type { SqliteProfile } from './profile.ts'

/** Each batch commits by itself, so that the file is never held while rows are awaited. */
const batchBytes = 8 << 20

const encode: Encoder = (value, { type }) => {
  switch (type.kind) {
    case 'boolean':
      return `CAST(${value} AS TINYINT)`
    case 'float':
      return `replace(CAST(CAST(${value} AS DOUBLE) AS VARCHAR), 'inf', '9e999')`
    case 'decimal':
      // With a point, a long whole number would pass through a REAL.
      return type.precision > 15 ? `regexp_replace(CAST(${value} AS VARCHAR), '\\.0+$', '')` : value
    case 'bytes':
      return `hex(${value})`
    case 'timestamptz':
      // SQLite's date functions need the offset's minutes.
      return `replace(CAST(${value} AS VARCHAR), '+00', '+00:00')`
    case 'list':
    case 'struct':
    case 'map':
      return `CAST(to_json(${value}) AS VARCHAR)`
    default:
      return value
  }
}

/** One INSERT takes a batch of rows as JSON, so values are never bound one by one. */
export const batchInsert: LoadRoute<SqliteProfile, SqliteConnection> = {
  name: 'batch_insert',
  async load({ connection: { session }, staging, columns, data, signal }) {
    const names = columns.map(({ name }) => dialect.names.quote(name))
    const values = columns.map(({ type }, index) => (type.kind === 'bytes' ? `unhex(value ->> ${index})` : `value ->> ${index}`))
    const sql = `INSERT INTO ${dialect.relation(staging)} (${names.join(', ')}) SELECT ${values.join(', ')} FROM jsonb_each(CAST(? AS TEXT))`
    let inserted = 0
    // The next batch is prepared while SQLite's thread inserts this one.
    let inserting = Promise.resolve()
    try {
      for await (const blob of jsonBatches(data.csv({ encode }), batchBytes)) {
        await inserting
        signal.throwIfAborted()
        inserting = session
          .run(sql, { blob, readOnly: staging.schema === 'temp' })
          .then(({ changes }) => void (inserted += changes))
        inserting.catch(() => {})
      }
    } finally {
      await inserting
    }
    return inserted
  },
}
