import { type Connection, type Dialect, insertRoute, type LoadRoute } from '@dvt/adapter-sdk'

import type { MysqlConnection } from './connection.ts'
import type { MysqlProfile } from './profile.ts'

/** Room in the packet for the protocol's own bytes. */
const packetOverhead = 16

/** Multi-row INSERT, for servers with local_infile off. */
export function insert(dialect: Dialect): LoadRoute<MysqlProfile, MysqlConnection> {
  return {
    name: 'insert',
    repeatable: true,
    async load(context) {
      const { connection } = context
      // The server answers a longer statement by hanging up.
      const { rows } = await connection.query('SELECT @@max_allowed_packet')
      const route = insertRoute<MysqlProfile, Connection>(dialect, { maxStatementBytes: Number(rows[0]?.[0]) - packetOverhead })
      const query: Connection['query'] = async (sql) => ({ columns: [], rows: [], rowsAffected: await connection.write(sql) })
      return route.load({ ...context, connection: { ...connection, query } })
    },
  }
}
