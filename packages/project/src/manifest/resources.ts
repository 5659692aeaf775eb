// The members of a manifest other than its `nodes`.
import type { Dict } from '../data.ts'
import type { ColumnInfo, Dependent, DependsOn, GraphResource, Resource, Version } from './nodes.ts'

export interface FreshnessLimit {
  count: number | null
  period: 'minute' | 'hour' | 'day' | null
}

export interface Freshness {
  warn_after: FreshnessLimit | null
  error_after: FreshnessLimit | null
  filter: string | null
}

export interface SourceNode extends GraphResource {
  resource_type: 'source'
  source_name: string
  source_description: string
  database: string | null
  schema: string
  identifier: string
  relation_name: string | null
  loader: string
  quoting: { database: boolean | null; schema: boolean | null; identifier: boolean | null; column: boolean | null }
  loaded_at_field: string | null
  loaded_at_query: string | null
  freshness: Freshness | null
  external: Dict | null
  columns: Record<string, ColumnInfo>
  /** The source's own `meta`. The table's `meta` already has it merged in, with both `config.meta`s. */
  source_meta: Dict
  config: Dict & { enabled: boolean; event_time: string | null }
  patch_path: string | null
  /** As written, before rendering; null where the default was taken. */
  unrendered_database: string | null
  unrendered_schema: string | null
  doc_blocks: string[]
}

export interface Macro extends Resource {
  resource_type: 'macro'
  /** The whole block, tags included. `{% test x %}` is named `test_x`; a materialization, `materialization_<name>_<adapter>`. */
  macro_sql: string
  depends_on: { macros: string[] }
  description: string
  meta: Dict
  docs: { show: boolean; node_color: string | null }
  patch_path: string | null
  arguments: Dict[]
  created_at: number
  supported_languages: string[] | null
  /** The file, relative to the root project, and the line on which `macro_sql` starts. */
  dvt: { file: string; line: number }
}

export interface DocBlock extends Resource {
  resource_type: 'doc'
  block_contents: string
}

export interface Group extends Resource {
  resource_type: 'group'
  owner: Dict
  description: string | null
  config: Dict
}

/** Exposures and the semantic layer take part in the graph and in selection, and are never run. */
export interface Declared<Type extends string> extends GraphResource, Dependent, Dict {
  resource_type: Type
  config: Dict & { enabled: boolean }
}

export type Exposure = Declared<'exposure'>
export type Metric = Declared<'metric'>
export type SemanticModel = Declared<'semantic_model'>
export type SavedQuery = Declared<'saved_query'>

export interface UnitTestFixture {
  /** CSV, inline or from a fixture file, is already parsed into rows. With `format: sql`, this is the query. */
  rows: Dict[] | string
  format: 'dict' | 'csv' | 'sql'
  fixture: string | null
}

export interface UnitTest extends GraphResource {
  resource_type: 'unit_test'
  /** The model's name. Its unique id is `depends_on.nodes[0]`. */
  model: string
  given: (UnitTestFixture & { input: string })[]
  expect: UnitTestFixture
  overrides: { macros: Dict; vars: Dict; env_vars: Dict } | null
  depends_on: DependsOn
  config: Dict & { enabled: boolean; tags: string[]; meta: Dict }
  checksum: string
  schema: string | null
  versions: Dict | null
  version: Version | null
}
