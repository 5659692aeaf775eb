import type { DuckDBInstance } from '@duckdb/node-api'
import type { CatalogColumn, QueryResult } from '@dvt/adapter-sdk'

import type { Build, Input, LaneNode, Query, TableCopy, Target } from './requests.ts'
import type { Comparison, NodeOutcome, NodePlan, StagedTable } from './results.ts'

/** Everything that happens to DuckDB SQL once it is rendered. One per run; its methods may run concurrently, and reject with `DvtError`. */
export interface Lane {
  /** The run's one DuckDB, opened on first use: `ConnectContext.duckdb`. */
  duckdb(): Promise<DuckDBInstance>
  /** What `is_incremental()` is for this build. Ask before rendering. */
  isIncremental(build: Build): Promise<boolean>
  /** Connects read-only. What would fail the node is listed in `errors`, not thrown. */
  plan(node: LaneNode): Promise<NodePlan>
  run(node: LaneNode): Promise<NodeOutcome>
  planCopy(copy: TableCopy): Promise<NodePlan>
  copy(copy: TableCopy): Promise<NodeOutcome>
  /** The rows, in memory: for tests, `show` and `run_query`. `nativeType` is DuckDB's. */
  query(query: Query, options?: { readonly limit?: number }): Promise<QueryResult>
  /** An input's columns as DuckDB SQL sees them, or none if it does not exist. */
  columns(input: Input): Promise<readonly CatalogColumn[]>
  verify(query: Query): Promise<Comparison>
  /** Puts the rows in a table of their own, in the schema of `beside`: for snapshots and `--defer` copies. */
  stage(query: Query, beside: Target, config?: Build['config']): Promise<StagedTable>
  /** Keeps other runs off a table while `work` runs. `run` and `copy` do this themselves, or join a caller that has. */
  locked<T>(target: Target, work: () => Promise<T>, onEvent?: Query['onEvent']): Promise<T>
  /** Drops what is still staged, so call it before the connections close; then `closeDuckDB`, after they have. */
  close(): Promise<void>
  closeDuckDB(): Promise<void>
}
