import type { RelationKind } from './relation.ts'

/** A node's resolved dbt config, as JSON. Table options such as `partition_by` are read from it. */
export type ModelConfig = Readonly<Record<string, unknown>>

/** How native `incremental` models behave, as in the engine's dbt adapter. */
export type NativeIncremental =
  /** Delete then insert with a `unique_key`, else append. The strategy setting is never read. */
  | { readonly kind: 'key-decides' }
  | {
      readonly kind: 'strategies'
      readonly strategies: readonly string[]
      readonly default: string
      readonly defaultWithKey?: string
    }

export interface CreateAs {
  readonly relation: string
  readonly sql: string
  readonly config: ModelConfig
}

/**
 * The statements behind dbt's built-in macros, for models that run on the engine itself.
 * Relations and columns arrive rendered and quoted, as a template would print them.
 */
export interface NativeSql {
  createSchema(schema: string): readonly string[]
  dropSchema(schema: string): readonly string[]
  createTableAs(request: CreateAs & { readonly temporary: boolean }): readonly string[]
  createViewAs(request: CreateAs): readonly string[]
  /** Does nothing if the relation is missing. Takes dependent views with it, where dbt's adapter does. */
  dropRelation(relation: string, kind: RelationKind): readonly string[]
  renameRelation(
    from: string,
    to: { readonly relation: string; readonly identifier: string },
    kind: RelationKind,
  ): readonly string[]
  truncateRelation(relation: string): readonly string[]
}
