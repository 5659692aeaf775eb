import type { LogicalType } from './logical-type.ts'
import type { SourceColumn } from './reading.ts'

/** A value in a condition. A column stands for its value *as extracted*. */
export type Operand =
  | { readonly kind: 'column'; readonly column: SourceColumn; readonly type: LogicalType }
  /** Never NULL. `value` is a `TextValue`. */
  | { readonly kind: 'literal'; readonly value: string; readonly type: LogicalType }
  | { readonly kind: 'cast'; readonly operand: Operand; readonly type: LogicalType }
  /** A DuckDB function or operator, by DuckDB's name. */
  | { readonly kind: 'call'; readonly name: string; readonly operands: readonly Operand[]; readonly type: LogicalType }

export type Comparison = '=' | '<>' | '<' | '<=' | '>' | '>='

/**
 * One test on one table, with DuckDB's meaning: text compares by UTF-8 bytes, and NaN equals itself and exceeds every number.
 * Core has pushed NOT down to here, and joins the verdicts with AND and OR itself. A literal is always on the right.
 */
export type Condition =
  | { readonly kind: 'compare'; readonly operator: Comparison; readonly left: Operand; readonly right: Operand }
  | { readonly kind: 'in'; readonly operand: Operand; readonly values: readonly string[]; readonly negated: boolean }
  | { readonly kind: 'is-null'; readonly operand: Operand; readonly negated: boolean }
  | { readonly kind: 'like'; readonly operand: Operand; readonly pattern: readonly PatternPart[]; readonly negated: boolean }

/** A LIKE pattern with its escapes resolved. `one` is a single code point. */
export type PatternPart = { readonly kind: 'text'; readonly text: string } | { readonly kind: 'any' } | { readonly kind: 'one' }

/** `sql` must never raise, whatever the table holds. */
export type Verdict =
  /** True for just the rows for which DuckDB finds the condition true. */
  | { readonly kind: 'exact'; readonly sql: string }
  /** True for those rows, and perhaps others. */
  | { readonly kind: 'superset'; readonly sql: string }
  | { readonly kind: 'unsupported'; readonly why: string }
