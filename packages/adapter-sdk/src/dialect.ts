import type { CrossDatabaseMacros } from './cross-database-macros.ts'
import type { ColumnStorage, ResultColumn } from './loading.ts'
import type { LogicalType, TextValue } from './logical-type.ts'
import type { NativeSql } from './native.ts'
import type { Publisher } from './publishing.ts'
import type { Condition, Verdict } from './pushdown.ts'
import type { ColumnReading, SourceColumn } from './reading.ts'
import type { RelationName } from './relation.ts'
import type { QueryRules } from './whole-query.ts'

/** How an engine spells names. */
export interface Names {
  /** Always quotes. */
  quote(name: string): string
  /** Quotes only where the engine needs it to reach the stored name: case, spaces, reserved words. */
  quoteIfNeeded(name: string): string
  /** The stored name that an unquoted one stands for. */
  fold(name: string): string
  /** Whether stored names that differ only in case are the same object. */
  readonly ignoresCase: { readonly relations: boolean; readonly columns: boolean }
  /** The longest name that the engine keeps whole. */
  readonly maxLength: { readonly size: number; readonly unit: 'bytes' | 'characters' }
  /** Whether a relation's name starts with its database. */
  readonly hasDatabases: boolean
  /** The default of dbt's `quoting` for this engine. */
  readonly quotedByDefault: boolean
}

export interface Select {
  readonly columns: readonly string[]
  readonly from: string
  readonly where?: string
  readonly limit?: number
}

/** Everything about an engine's SQL. Pure: it never touches a connection. Make one with `defineDialect`, which supplies standard SQL. */
export interface Dialect {
  readonly names: Names
  /** The qualified name, each part quoted if needed. */
  relation(name: RelationName): string
  /** A literal that the engine reads as exactly this value of this type. */
  literal(value: TextValue, type: LogicalType): string
  select(select: Select): string
  /** Default: the bare column, whose text is a `TextValue`. */
  readColumn(column: SourceColumn): ColumnReading
  /** The type that holds the column exactly. Throws DVT031 if there is none. */
  storeColumn(column: ResultColumn): ColumnStorage
  /** Default: `unsupported`. */
  condition(condition: Condition): Verdict
  /**
   * Default: no model runs whole on the engine. A `simulated` adapter's rules apply only where its profile sets `whole_query: true`.
   * @unstable
   */
  readonly wholeQuery?: QueryRules
  readonly publisher: Publisher
  readonly native: NativeSql
  readonly macros: CrossDatabaseMacros
}
