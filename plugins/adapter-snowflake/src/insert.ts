import { type Connection, insertRoute, type LoadRoute } from '@dvt/adapter-sdk'

import { dialect } from './dialect.ts'
import { asText, fromText, snowflakeString } from './literals.ts'
import type { Profile } from './profile.ts'

const batches = insertRoute<Profile, Connection>(dialect, {
  maxRows: 16_384,
  encode: asText,
  literal: (value) => (value === null ? 'NULL' : snowflakeString(value)),
})

/** VALUES takes no PARSE_JSON, and would bring a column's numbers to one scale. So it holds text, and a SELECT converts that. */
export const insert: LoadRoute<Profile> = {
  name: 'insert',
  repeatable: true,
  load(context) {
    const { connection, columns, staging } = context
    const head = `INSERT INTO ${dialect.relation(staging)} (${columns.map(({ name }) => dialect.names.quote(name)).join(', ')}) `
    const values = columns.map(({ nativeType }, index) => fromText(`$${index + 1}::VARCHAR`, nativeType))
    const query: Connection['query'] = (sql) =>
      connection.query(`${head}SELECT ${values.join(', ')} FROM ${sql.slice(head.length)}`)
    return batches.load({ ...context, connection: { ...connection, query } })
  },
}
