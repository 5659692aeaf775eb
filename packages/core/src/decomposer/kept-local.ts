import type { KeptLocal, ModelInput } from './decomposition.ts'
import { describeExpression } from './describe.ts'
import { type Expression, operatorsOf, type Plan, type PlanColumn, referenceTo } from './plan.ts'
import { conjuncts, filteredScan } from './reads.ts'

/** The position of an input, or a kind of computed value. */
type Ingredient = number | 'aggregate' | 'window' | 'subquery' | 'other'

const ingredientsOfColumn = new WeakMap<PlanColumn, ReadonlySet<Ingredient>>()

function ingredients(expression: Expression): ReadonlySet<Ingredient> {
  if (expression.kind === 'constant') return new Set()
  if (expression.kind !== 'column') return new Set(expression.operands.flatMap((operand) => [...ingredients(operand)]))
  const { column } = expression
  const { origin } = column
  const found =
    ingredientsOfColumn.get(column) ??
    (origin.kind === 'expression'
      ? ingredients(origin.expression)
      : new Set([origin.kind === 'input' ? origin.input : origin.kind]))
  ingredientsOfColumn.set(column, found)
  return found
}

function reason(condition: Expression, plan: Plan): string {
  const found = ingredients(condition)
  if (found.has('window')) return 'it holds a window function'
  if (found.has('subquery') || (plan.kind === 'join' && ['semi', 'anti', 'mark', 'single'].includes(plan.type))) {
    return 'it holds a subquery'
  }
  if (found.has('aggregate')) return 'it tests an aggregate or the result of a subquery'
  if ([...found].filter((item) => typeof item === 'number').length > 1) return 'it compares columns of different tables'
  if (plan.kind === 'join') return 'it decides which rows match in a join, not which rows are needed'
  if (plan.kind === 'filter' && plan.child.kind === 'reference') return 'its CTE is read more than once, so it cannot go alone'
  return 'it applies after an outer join, window, limit or sample, whose result would change'
}

/** The work that is not about one table's own rows, and so reaches no source. */
export function keptAboveScans(root: Plan, inputs: readonly ModelInput[]): readonly KeptLocal[] {
  return operatorsOf(root).flatMap((plan): readonly KeptLocal[] => {
    if (plan.kind === 'aggregate') {
      const calls = plan.outputs.slice(plan.groups).map((column) => describeExpression(referenceTo(column), inputs))
      const joined = calls.length > 0 && operatorsOf(plan).some((below) => below.kind === 'join')
      return joined ? [{ condition: calls.join(', '), why: 'it aggregates joined data' }] : []
    }
    if (plan.kind !== 'join' && (plan.kind !== 'filter' || filteredScan(plan))) return []
    return plan.conditions
      .flatMap(conjuncts)
      .filter((condition) => !isDecorrelation(condition, inputs))
      .map((condition) => ({ condition: describeExpression(condition, inputs), why: reason(condition, plan) }))
  })
}

/** DuckDB runs a correlated subquery by joining a column to itself, which the user never wrote. */
function isDecorrelation(condition: Expression, inputs: readonly ModelInput[]): boolean {
  if (condition.kind !== 'call' || condition.name !== 'is not distinct from') return false
  return new Set(condition.operands.map((operand) => describeExpression(operand, inputs))).size === 1
}
