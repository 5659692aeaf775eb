import type { ModelConfig, RelationName } from '@dvt/adapter-sdk'

import type { Workspace } from '../compute/workspace.ts'
import type { ConnectionHandle } from '../connections/index.ts'
import type { LaneEvent } from './events.ts'

export interface LaneOptions {
  /** `.dvt` in the project, or `cache_dir`. It holds the cache, and each run's spool and spill folders. */
  readonly workDir: string
  readonly duckdb?: { readonly memoryLimit?: string; readonly threads?: number }
  /** False under `--no-pushdown`. Default: true. */
  readonly pushdown?: boolean
  /** False under `--no-cache`. Default: true. */
  readonly cache?: boolean
  readonly keepStaging?: boolean
  /** Cancels all work, on the servers too. */
  readonly signal?: AbortSignal
  /** Finds the connection that a profile names as its `stage`. */
  readonly connection?: (name: string) => Promise<ConnectionHandle>
}

/** A column's `meta.read_as` (a DuckDB type, as written) and `meta.on_invalid`. */
export interface ColumnOptions {
  readonly readAs?: string
  readonly onInvalid?: 'error' | 'null'
}

/** A source table with `meta.cache: true`. */
export interface CacheOptions {
  readonly watermarkColumn?: string
  readonly uniqueKey?: string | readonly string[]
  readonly watermarkLookback?: string | number
}

/** A table that DuckDB SQL reads, under the name `"<schema>"."<table>"`. */
export interface Input {
  /** `<connection>.<schema>`. */
  readonly schema: string
  readonly table: string
  readonly connection: ConnectionHandle
  /** A relation, spelled as the catalog stores it, or a SELECT in the connection's own dialect (a native ephemeral model). */
  readonly from: { readonly kind: 'relation'; readonly relation: RelationName } | { readonly kind: 'query'; readonly sql: string }
  /** By column name, in any case. */
  readonly columns?: Readonly<Record<string, ColumnOptions>>
  readonly cache?: CacheOptions
  /** Its name in the cache, and under `--keep-staging`: `<source>__<table>`. Default: from `schema` and `table`. */
  readonly cacheName?: string
  /** The source table's `meta`, or the config of the model that wrote it. Files are read by it. */
  readonly config?: ModelConfig
  /** `ref`: the project builds it, so a plan is provisional while it is missing. `this`: the node's own table. Default: `source`. */
  readonly role?: 'source' | 'ref' | 'this'
}

/** One DuckDB SELECT over inputs. An input that the SQL does not read costs only a look at its catalog. */
export interface Query {
  /** The node's name, for messages and `--keep-staging`. */
  readonly name: string
  /** A function may first make tables of its own for the SELECT to read, as a seed does. */
  readonly sql: string | ((workspace: Workspace) => Promise<string>)
  readonly inputs: readonly Input[]
  /** `--full-refresh`, as the node's config leaves it: cached sources are read again. */
  readonly fullRefresh?: boolean
  /** True for an `f_table`: if one engine holds all its inputs and can be shown to give the same rows, that engine runs it. */
  readonly wholeQuery?: boolean
  /** `config(compute=…)`: this connection runs all of it, reading the inputs through its catalogs, or the node fails with DVT040. */
  readonly compute?: ConnectionHandle
  readonly onEvent?: (event: LaneEvent) => void
}

export interface Target {
  readonly connection: ConnectionHandle
  /** Spelled as the catalog stores it. Its schema must exist by the time of a write. */
  readonly relation: RelationName
}

/** Where a result goes, and how. */
export interface Build {
  readonly target: Target
  /** `table` stands for `f_table`, seeds and views built as tables too. */
  readonly materialized: 'table' | 'incremental' | 'f_incremental'
  /** Read for `unique_key`, `incremental_strategy`, `watermark_column`, `watermark_lookback`, `on_schema_change` and `on_dependent_views`. */
  readonly config: ModelConfig
  readonly fullRefresh?: boolean
  /** Types of the target's own, by column name, in place of those that its adapter would choose: a seed's `column_types`. */
  readonly columnTypes?: Readonly<Record<string, string>>
  /** Whether a view on the target is one of the project's, and so may be dropped with the table. Default: none is. */
  readonly ownsView?: (view: RelationName) => boolean
}

export interface LaneNode extends Query, Build {
  /** What `is_incremental()` was when `sql` was rendered: the answer of `Lane.isIncremental`. Default: false. */
  readonly incremental?: boolean
}

/** `dvt load` of one source table. `config` is its `meta`, whose `watermark_column` and `unique_key` make the copy incremental. */
export interface TableCopy extends Pick<Query, 'name' | 'fullRefresh' | 'onEvent'> {
  readonly input: Input
  readonly target: Target
  readonly config: ModelConfig
}
