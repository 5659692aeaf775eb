import type { Bench } from '../bench.ts'
import { type ClientStore, duckdbStore, mysqlStore, postgresStore, sqliteStore, type Store } from './stores.ts'
import type { Table } from './tables.ts'

async function filled<Made extends Store>(store: Made, table: Table, finish?: string): Promise<Made> {
  await store.load(table, 'source_rows')
  if (finish) await store.sql(finish)
  return store
}

/** A database that holds the table as `source_rows`, made once for the whole suite. */
export const sources = {
  postgres: (bench: Bench, table: Table): Promise<ClientStore> =>
    bench.once(`postgres ${table.name}`, async () =>
      filled(await postgresStore(bench), table, 'vacuum (freeze, analyze) source_rows'),
    ),
  mysql: (bench: Bench, table: Table): Promise<ClientStore> =>
    bench.once(`mysql ${table.name}`, async () => filled(await mysqlStore(bench), table, 'analyze table source_rows')),
  // The shell imports a NULL as empty text.
  sqlite: (bench: Bench, table: Table): Promise<ClientStore> =>
    bench.once(`sqlite ${table.name}`, async () =>
      filled(await sqliteStore(bench), table, `update source_rows set note = null where note = ''`),
    ),
  duckdb: (bench: Bench, table: Table): Promise<Store> =>
    bench.once(`duckdb ${table.name}`, () => filled(duckdbStore(bench), table)),
}
