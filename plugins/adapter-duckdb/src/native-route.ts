import type { DuckDBConnection } from '@duckdb/node-api'
import { duckdbDialect } from '@dvt/adapter-kit'
import { type Column, type LoadRoute, quoteText } from '@dvt/adapter-sdk'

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
  inPlace: {
    accepts: ({ source, columns }) => source.type === 'filesystem' && columns.every(({ refuses = [] }) => refuses.length === 0),
    async load({ profile, connection, staging, columns, source }) {
      const table = duckdbDialect.relation({ ...staging, database: staging.database ?? profile.database })
      const list = (named: readonly Column[]): string => named.map(({ name }) => duckdbDialect.names.quote(name)).join(', ')
      // DuckDB takes `*`, `?` and `[` in a path as a pattern.
      const paths = source.files.map(({ address }) => quoteText(address.replace(/[*?[]/g, '[$&]')))
      const from = `read_parquet([${paths.join(', ')}], hive_partitioning = false, union_by_name = true)`
      const { rowsAffected } = await connection.query(
        `INSERT INTO ${table} (${list(columns)}) SELECT ${list(source.columns)} FROM ${from}`,
      )
      return rowsAffected ?? 0
    },
  },
}
