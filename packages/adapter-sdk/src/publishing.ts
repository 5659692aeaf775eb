import type { Refusal, TargetColumn } from './loading.ts'
import type { ModelConfig } from './native.ts'
import type { CatalogColumn, RelationInfo, RelationName } from './relation.ts'

/** What makes a publish atomic. `dvt plan` shows it. */
export type PublishMethod = 'transaction' | 'rename-swap' | 'exchange' | 'single-statement' | 'non_atomic'

export type ColumnChange =
  | { readonly kind: 'add'; readonly column: TargetColumn }
  | { readonly kind: 'drop'; readonly name: string }
  | { readonly kind: 'widen'; readonly column: TargetColumn }

/** What is to become of the staged rows. */
export type PublishAction =
  /** Nothing has the target's name. */
  | { readonly kind: 'create' }
  /** The table stays, with its grants, indexes and views; its rows are replaced. */
  | { readonly kind: 'replace-rows'; readonly changes: readonly ColumnChange[] }
  /** The relation goes, with `dropViews`, and the staged table takes its name. */
  | { readonly kind: 'replace-relation'; readonly existing: RelationInfo; readonly dropViews: readonly RelationInfo[] }
  | { readonly kind: 'append'; readonly changes: readonly ColumnChange[] }
  /** Target rows whose key is among the staged ones make way for them. NULLs match, and are present only if `nullKeys`. */
  | {
      readonly kind: 'upsert'
      readonly changes: readonly ColumnChange[]
      readonly key: readonly string[]
      readonly nullKeys: boolean
    }

export interface PublishRequest {
  readonly action: PublishAction
  readonly target: RelationName
  /** The target's columns now. Empty if it does not exist. */
  readonly existingColumns: readonly CatalogColumn[]
  /** The staged columns, loaded by name. */
  readonly columns: readonly TargetColumn[]
  /** Short names in the target's schema, unique to this load. Core drops both afterwards, and sweeps those of killed runs. */
  readonly staging: RelationName
  readonly spare: RelationName
  readonly config: ModelConfig
}

export type PublishStep =
  | { readonly kind: 'statement'; readonly sql: string }
  | { readonly kind: 'transaction'; readonly statements: readonly string[] }

/** The SQL that takes loaded rows into their table. Pure: core runs it. */
export interface Publisher {
  /** Makes the table that a load route fills. `relation` is `request.staging`, unless the engine keeps it elsewhere, as a temporary table. */
  createStaging(request: PublishRequest): { readonly relation: RelationName; readonly statements: readonly string[] }
  method(request: PublishRequest): PublishMethod
  /** `request.staging` is the relation that `createStaging` gave. Rows may change in one step only, unless the method is `non_atomic`. */
  steps(request: PublishRequest): readonly PublishStep[]
  /** Whether an existing column has the type that `nativeType` declares. */
  hasType(column: CatalogColumn, nativeType: string): boolean
  /** Drops a staging table, and does nothing if it is missing. */
  dropStaging(table: RelationName): string
  /**
   * Values of its own logical type that an existing column would alter, as `varchar(20)` would longer text, or `timestamp(0)` a fraction.
   * Core widens the column if it finds any.
   */
  limits(column: CatalogColumn): readonly Refusal[]
}
