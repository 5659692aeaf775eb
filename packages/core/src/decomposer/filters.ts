import type { Comparison, Condition, Operand, Verdict } from '@dvt/adapter-sdk'

import { asRange } from './date-ranges.ts'
import type { ModelInput } from './decomposition.ts'
import { patternMatch } from './patterns.ts'
import { type Expression, predicate } from './plan.ts'

/** What a source can be asked in place of a condition. */
export interface Filter {
  /** Safe to join with AND or OR. Undefined lets every row through. */
  readonly sql: string | undefined
  readonly exact: boolean
  /** Why a part of the condition, or all of it, was left out. */
  readonly why?: string
}

const opposites = { '=': '<>', '<>': '=', '<': '>=', '<=': '>', '>': '<=', '>=': '<' } as const
const mirrors = { '=': '=', '<>': '<>', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const

export const noRows = '1 = 0'

export function isComparison(name: string): name is Comparison {
  return Object.hasOwn(opposites, name)
}

function unsupported(why: string): Filter {
  return { sql: undefined, exact: false, why }
}

/** Engines limit how deep an expression is, some to 1,000, and how long a statement is. */
const mostParts = 500
const mostCharacters = 500_000

function joined(filters: readonly Filter[], word: 'AND' | 'OR'): Filter {
  const parts = [...new Set(filters.flatMap((filter) => filter.sql ?? []))]
  if (parts.length > mostParts) return unsupported('it has too many parts to send')
  const sql = parts.length > 1 ? `(${parts.join(` ${word} `)})` : parts[0]
  return { sql, exact: filters.every((filter) => filter.exact), why: filters.find((filter) => filter.why)?.why }
}

/** AND may drop a part, and so let more rows through. */
export function allOf(filters: readonly Filter[]): Filter {
  return joined(filters, 'AND')
}

/** OR may not. */
export function anyOf(filters: readonly Filter[]): Filter {
  const open = filters.find((filter) => filter.sql === undefined)
  return open ? { ...open, exact: false } : joined(filters, 'OR')
}

export function judge(condition: Condition, input: ModelInput): Filter {
  const verdict: Verdict = input.dialect?.condition(condition) ?? { kind: 'unsupported', why: 'this source takes no filters' }
  if (verdict.kind === 'unsupported') return unsupported(verdict.why)
  if (verdict.sql.length > mostCharacters) return unsupported('it is too long to send')
  return { sql: /\sOR\s/i.test(verdict.sql) ? `(${verdict.sql})` : verdict.sql, exact: verdict.kind === 'exact' }
}

/**
 * Passes at least the rows for which `expression` is `wanted`. NOT is carried down to the leaves, because the opposite of a superset is a
 * subset: if `s = 'a'` also finds 'A', then `NOT (s = 'a')` loses it.
 */
export function filterFor(expression: Expression, input: ModelInput, wanted = true): Filter {
  if (expression.kind === 'constant') return { sql: expression.value === String(wanted) ? '1 = 1' : noRows, exact: true }
  const match = patternMatch(expression)
  if (match) {
    return onOperand(match.operand, input, (operand) => ({
      kind: 'like',
      operand,
      pattern: match.pattern,
      negated: match.negated === wanted,
    }))
  }
  const [first, second] = expression.kind === 'call' ? expression.operands : []
  if (expression.kind === 'call' && first) {
    const { name, operands } = expression
    if (name === 'not') return filterFor(first, input, !wanted)
    if (name === 'and' || name === 'or') {
      return ((name === 'and') === wanted ? allOf : anyOf)(operands.map((operand) => filterFor(operand, input, wanted)))
    }
    if (name === 'is null') return onOperand(first, input, (operand) => ({ kind: 'is-null', operand, negated: !wanted }))
    if (name === 'in') return membership(first, operands.slice(1), input, wanted)
    if (name === 'constant_or_null') {
      // The optimizer's form of a test that the column's type decides, such as a TINYINT below 1000.
      return allOf([filterFor(first, input, wanted), ...operands.slice(1).map((item) => filterFor(isNull(item), input, false))])
    }
    if (second && isComparison(name)) return comparison(wanted ? name : opposites[name], first, second, input)
    if (second && name === 'is distinct from') return filterFor(sameness(first, second), input, !wanted)
    if (second && name === 'is not distinct from') return filterFor(sameness(first, second), input, wanted)
  }
  return comparison('=', expression, { kind: 'constant', value: String(wanted), type: { kind: 'boolean' } }, input)
}

function isNull(expression: Expression): Expression {
  return expression.kind === 'constant'
    ? { kind: 'constant', value: String(expression.value === null), type: { kind: 'boolean' } }
    : predicate('is null', expression)
}

/** Null-safe equality, in a form that is never NULL, so that it can be negated. */
function sameness(left: Expression, right: Expression): Expression {
  const present = [left, right].filter((side) => side.kind !== 'constant' || side.value === null)
  const equal = predicate('and', predicate('=', left, right), ...present.map((side) => predicate('not', isNull(side))))
  return present.length < 2 ? equal : predicate('or', equal, predicate('and', isNull(left), isNull(right)))
}

function comparison(operator: Comparison, left: Expression, right: Expression, input: ModelInput): Filter {
  if ([left, right].some((side) => side.kind === 'constant' && side.value === null)) return { sql: noRows, exact: true }
  if (left.kind === 'constant' && right.kind !== 'constant') return comparison(mirrors[operator], right, left, input)
  const range = asRange(operator, left, right)
  if (range) return { ...filterFor(range, input), exact: false }
  const other = operandOf(right, input)
  if (typeof other === 'string') return unsupported(other)
  return onOperand(left, input, (operand) => ({ kind: 'compare', operator, left: operand, right: other }))
}

function membership(value: Expression, list: readonly Expression[], input: ModelInput, wanted: boolean): Filter {
  const values = list.flatMap((item) => (item.kind === 'constant' && item.value !== null ? item.value : []))
  if (values.length < list.length || (value.kind === 'call' && value.name === 'year')) {
    return filterFor(predicate('or', ...list.map((item) => predicate('=', value, item))), input, wanted)
  }
  return onOperand(value, input, (operand) => ({ kind: 'in', operand, values, negated: !wanted }))
}

function onOperand(expression: Expression, input: ModelInput, condition: (operand: Operand) => Condition): Filter {
  const operand = operandOf(expression, input)
  return typeof operand === 'string' ? unsupported(operand) : judge(condition(operand), input)
}

/** A string is the reason why there is none. */
function operandOf(expression: Expression, input: ModelInput): Operand | string {
  switch (expression.kind) {
    case 'opaque':
      return `it uses ${expression.name}, which only DuckDB can evaluate`
    case 'constant':
      return expression.value === null
        ? 'it computes with NULL'
        : { kind: 'literal', value: expression.value, type: expression.type }
    case 'column': {
      const { origin } = expression.column
      const column = origin.kind === 'input' ? input.columns[origin.column] : undefined
      return column ? { kind: 'column', column, type: expression.type } : 'it is not about a column of the table'
    }
    case 'call': {
      const operands: Operand[] = []
      for (const item of expression.operands) {
        const operand = operandOf(item, input)
        if (typeof operand === 'string') return operand
        operands.push(operand)
      }
      const { name, type } = expression
      return name === 'cast' && operands[0]
        ? { kind: 'cast', operand: operands[0], type }
        : { kind: 'call', name, operands, type }
    }
  }
}
