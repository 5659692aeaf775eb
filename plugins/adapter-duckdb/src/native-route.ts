import type { DuckDBConnection } from '@duckdb/node-api'
import { duckdbDialect } from '@dvt/adapter-kit'
import type { LoadRoute } from '@dvt/adapter-sdk'

import type { DuckdbProfile } from './profile.ts'

/** The file is attached to the instance that computes the result, so one INSERT moves the rows. */
export const nativeRoute: LoadRoute<DuckdbProfile> = {
  name: 'native',
  repeatable: true,
  async load({ profile, staging, columns, data }) {
    const table = duckdbDialect.relation({ ...staging, database: staging.database ?? profile.database })
    const names = columns.map(({ name }) => duckdbDialect.names.quote(name))
    let inserted = 0
    await data.inDuckDB(async (connection, select) => {
      inserted = (await (connection as DuckDBConnection).run(`INSERT INTO ${table} (${names.join(', ')}) ${select}`)).rowsChanged
      return inserted
    })
    return inserted
  },
}
