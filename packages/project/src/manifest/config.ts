import type { Dict } from '../data.ts'

export interface Hook {
  sql: string
  transaction: boolean
  index: number | null
}

/** A node's finished config. Keys that dbt does not know (`indexes`, `watermark_column`…) are kept as written. */
export interface NodeConfig extends Dict {
  enabled: boolean
  materialized: string
  alias: string | null
  schema: string | null
  database: string | null
  tags: string[]
  meta: Dict
  group: string | null
  /** The connection that the node lands on. */
  target?: string | null

  // Every node but a test.
  'pre-hook'?: Hook[]
  'post-hook'?: Hook[]
  incremental_strategy?: string | null
  unique_key?: string | string[] | null
  on_schema_change?: string | null
  full_refresh?: boolean | null
  persist_docs?: Dict
  quoting?: Dict
  column_types?: Record<string, string>
  grants?: Record<string, string[]>
  contract?: { enforced: boolean; alias_types: boolean }
  event_time?: string | null

  // Seeds.
  delimiter?: string
  quote_columns?: boolean | null

  // Tests.
  severity?: string
  store_failures?: boolean | null
  store_failures_as?: string | null
  where?: string | null
  limit?: number | null
  fail_calc?: string
  warn_if?: string
  error_if?: string
}
