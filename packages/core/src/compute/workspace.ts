import type { DuckDBConnection } from '@duckdb/node-api'

export interface Workspace {
  readonly connection: DuckDBConnection
}
