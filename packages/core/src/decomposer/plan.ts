import type { LogicalType, TextValue } from '@dvt/adapter-sdk'

/** Undefined: DuckDB has the type and dvt does not, or it carries a collation. */
export type PlanType = LogicalType | undefined

/** One output of an operator. An operator that only passes a column on hands over the same object. */
export interface PlanColumn {
  readonly type: PlanType
  readonly origin:
    | { readonly kind: 'input'; readonly input: number; readonly column: number }
    | { readonly kind: 'expression'; readonly expression: Expression }
    | { readonly kind: 'aggregate' | 'window'; readonly call: GroupCall }
    | { readonly kind: 'subquery' | 'other' }
}

export type Expression =
  | { readonly kind: 'column'; readonly column: PlanColumn; readonly type: LogicalType }
  | { readonly kind: 'constant'; readonly value: TextValue; readonly type: LogicalType }
  /**
   * A function by DuckDB's name, or one of: `and`, `or`, `not`, a comparison, `is distinct from`, `is not distinct from`,
   * `is null`, `in`, `cast`, `coalesce`, and `case` (when, then, ..., else).
   */
  | { readonly kind: 'call'; readonly name: string; readonly operands: readonly Expression[]; readonly type: LogicalType }
  /** Not understood, so nothing may be concluded from it. */
  | { readonly kind: 'opaque'; readonly name: string; readonly operands: readonly Expression[] }

export interface SortKey {
  readonly expression: Expression
  readonly descending: boolean
  readonly nullsFirst: boolean
}

export interface Window {
  readonly partitions: readonly Expression[]
  readonly order: readonly SortKey[]
  readonly frame: 'partition' | 'rows-so-far' | 'peers-so-far'
}

/** An aggregate or a window function. */
export interface GroupCall {
  readonly name: string
  readonly operands: readonly Expression[]
  readonly distinct: boolean
  readonly filter?: Expression
  readonly over?: Window
  /** False if it has a clause that this tree does not hold. */
  readonly understood: boolean
}

/** `mark` adds a column that says whether the left row has a match. `single` is a left join that fails on a second match. */
export type JoinType = 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti' | 'mark' | 'single'

export interface Definition {
  readonly plan: Plan
}

type Operator =
  | { readonly kind: 'scan'; readonly input: number }
  | { readonly kind: 'filter'; readonly child: Plan; readonly conditions: readonly Expression[] }
  | { readonly kind: 'project'; readonly child: Plan }
  | {
      readonly kind: 'join'
      readonly type: JoinType
      readonly left: Plan
      readonly right: Plan
      readonly conditions: readonly Expression[]
    }
  /** The first `groups` outputs are its keys. */
  | { readonly kind: 'aggregate'; readonly child: Plan; readonly groups: number }
  | { readonly kind: 'window'; readonly child: Plan }
  | { readonly kind: 'distinct'; readonly child: Plan }
  | { readonly kind: 'order'; readonly child: Plan; readonly keys: readonly SortKey[] }
  | { readonly kind: 'limit'; readonly child: Plan; readonly count: number | undefined; readonly offset: number }
  | { readonly kind: 'union'; readonly children: readonly Plan[] }
  | { readonly kind: 'with'; readonly definition: Definition; readonly child: Plan }
  | { readonly kind: 'reference'; readonly definition: Definition }
  | { readonly kind: 'values'; readonly rows: readonly (readonly Expression[])[] }
  | { readonly kind: 'other'; readonly name: string; readonly children: readonly Plan[] }

/** A model as DuckDB's optimizer leaves it. `outputs` is empty where they are not known. */
export type Plan = Operator & { readonly outputs: readonly PlanColumn[] }

export type PlanOf<Kind extends Plan['kind']> = Extract<Plan, { readonly kind: Kind }>

export function childrenOf(plan: Plan): readonly Plan[] {
  switch (plan.kind) {
    case 'scan':
    case 'reference':
    case 'values':
      return []
    case 'join':
      return [plan.left, plan.right]
    case 'with':
      return [plan.definition.plan, plan.child]
    case 'union':
    case 'other':
      return plan.children
    default:
      return [plan.child]
  }
}

/** Parents first. */
export function operatorsOf(plan: Plan, found: Plan[] = []): readonly Plan[] {
  found.push(plan)
  for (const child of childrenOf(plan)) operatorsOf(child, found)
  return found
}

export function predicate(name: string, ...operands: readonly Expression[]): Expression {
  return { kind: 'call', name, operands, type: { kind: 'boolean' } }
}

export function referenceTo(column: PlanColumn): Expression {
  return column.type
    ? { kind: 'column', column, type: column.type }
    : { kind: 'opaque', name: 'a value of a special type', operands: [] }
}
