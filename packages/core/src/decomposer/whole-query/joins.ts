import type { Expression, Plan, PlanColumn, PlanOf } from '../plan.ts'
import { type Block, closed, fromWhere, type Scope, Untranslatable, type Value, valueIn, type Writer } from './block.ts'
import { given, truthOf, valueOf } from './values.ts'

function nullable(scope: Scope): Scope {
  return new Map([...scope].map(([column, value]) => [column, { ...value, nullable: true }]))
}

function exists(right: Block, conditions: readonly string[]): string {
  return `EXISTS (SELECT 1 ${fromWhere({ from: right.from, where: [...right.where, ...conditions] })})`
}

export function joinBlock(plan: PlanOf<'join'>, leftBlock: Block, rightBlock: Block, writer: Writer): Block {
  if (writer.rules.equiJoinsOnly) {
    if (plan.type === 'semi' || plan.type === 'anti' || plan.type === 'mark')
      throw new Untranslatable('a subquery in a condition')
    const isProduct = plan.type === 'inner' && plan.conditions.length === 0
    if (!isProduct && equatedColumns(plan).length === 0) throw new Untranslatable('a join with no equality between columns')
  }
  const swapped = plan.type === 'right'
  const [firstPlan, secondPlan] = swapped ? [plan.right, plan.left] : [plan.left, plan.right]
  const [first, second] = swapped ? [rightBlock, leftBlock] : [leftBlock, rightBlock]
  const type = swapped ? 'left' : plan.type
  if (type === 'single' && !isUniqueOn(plan.right, equatedColumns(plan)))
    throw new Untranslatable('a subquery that might return several rows')
  const outer = type === 'left' || type === 'single' || type === 'full'
  // An expression such as COALESCE(x, 0) must be computed before an outer join adds its NULLs.
  const computes = outer && secondPlan.outputs.some((column) => !valueIn(second.scope, column).bare)
  const closesSecond = type === 'full' || computes || (second.joined && (outer || type === 'inner'))
  const left = type === 'full' ? closed({ ...first, order: undefined }, firstPlan.outputs, writer) : first
  const right = closesSecond ? closed({ ...second, order: undefined }, secondPlan.outputs, writer) : second
  const scope = new Map([...left.scope, ...right.scope])
  const conditions = plan.conditions.map((condition) => truthOf(valueOf(condition, scope, writer)))
  const on = (tests: readonly string[]): string => `${right.from} ON ${tests.join(' AND ') || '1 = 1'}`
  switch (type) {
    case 'inner': {
      const from = conditions.length > 0 ? `${left.from} JOIN ${on(conditions)}` : `${left.from} CROSS JOIN ${right.from}`
      return { from, joined: true, where: [...left.where, ...right.where], scope: given(plan.conditions, scope) }
    }
    case 'left':
    case 'single': {
      const from = `${left.from} LEFT JOIN ${on([...conditions, ...right.where])}`
      return { from, joined: true, where: left.where, scope: new Map([...left.scope, ...nullable(right.scope)]) }
    }
    case 'full': {
      const { fullJoins } = writer.rules
      if (fullJoins === 'none' || (fullJoins === 'equi' && equatedColumns(plan).length === 0))
        throw new Untranslatable('this FULL JOIN')
      return { from: `${left.from} FULL JOIN ${on(conditions)}`, joined: true, where: [], scope: nullable(scope) }
    }
    case 'semi':
    case 'anti':
      return { ...left, where: [...left.where, `${type === 'anti' ? 'NOT ' : ''}${exists(right, conditions)}`] }
    case 'mark': {
      const mark = plan.outputs.at(-1)
      if (!mark) throw new Untranslatable('a column that cannot be traced')
      return { ...left, scope: new Map([...left.scope, [mark, markValue(plan.conditions, scope, right, writer)]]) }
    }
  }
}

/**
 * EXISTS, or IN and ANY, which are NULL where nothing matches but something might have. The null-safe conditions tie a correlated
 * subquery to its outer row.
 */
function markValue(conditions: readonly Expression[], scope: Scope, right: Block, writer: Writer): Value {
  const isTie = (condition: Expression): boolean => condition.kind === 'call' && condition.name === 'is not distinct from'
  const ties = conditions.filter(isTie).map((condition) => truthOf(valueOf(condition, scope, writer)))
  const [test, another] = conditions.filter((condition) => !isTie(condition))
  const type = { kind: 'boolean' } as const
  if (!test) return { sql: `(${exists(right, ties)})`, type, nullable: false }
  const [sought, found] =
    test.kind === 'call' && /^[<=>]+$/.test(test.name) ? test.operands.map((side) => valueOf(side, scope, writer)) : []
  if (another || !sought || !found) throw new Untranslatable('IN over several columns')
  const whenTrue = exists(right, [...ties, valueOf(test, scope, writer).sql])
  const unknown = [
    ...(found.nullable ? [exists(right, [...ties, `${found.sql} IS NULL`])] : []),
    ...(sought.nullable ? [`(${sought.sql} IS NULL AND ${exists(right, ties)})`] : []),
  ]
  return {
    sql: `(CASE WHEN ${whenTrue} THEN 1 = 1 WHEN NOT (${unknown.join(' OR ') || '1 = 0'}) THEN 1 = 0 END)`,
    type,
    nullable: true,
    whenTrue,
    whenFalse: `(${[whenTrue, ...unknown].map((part) => `NOT ${part}`).join(' AND ')})`,
  }
}

/** The right side's columns that the join requires to equal a column of the left. */
function equatedColumns({ conditions, left, right }: PlanOf<'join'>): readonly PlanColumn[] {
  return conditions.flatMap((condition) => {
    if (condition.kind !== 'call' || (condition.name !== '=' && condition.name !== 'is not distinct from')) return []
    const [one, other] = condition.operands.map(widenedColumn)
    return one && other && left.outputs.includes(one) && right.outputs.includes(other) ? other : []
  })
}

function widenedColumn(expression: Expression): PlanColumn | undefined {
  if (expression.kind === 'column') return expression.column
  const [operand] =
    expression.kind === 'call' && expression.name === 'cast' && expression.type.kind === 'integer' ? expression.operands : []
  return operand?.kind === 'column' && operand.type.kind === 'integer' ? operand.column : undefined
}

/** Whether no two of the plan's rows agree in these columns. */
function isUniqueOn(plan: Plan, columns: readonly PlanColumn[]): boolean {
  switch (plan.kind) {
    case 'aggregate':
      return plan.outputs.slice(0, plan.groups).every((key) => columns.includes(key))
    case 'filter':
      return isUniqueOn(plan.child, columns)
    case 'project':
      return isUniqueOn(
        plan.child,
        columns.flatMap(({ origin }) =>
          origin.kind === 'expression' && origin.expression.kind === 'column' ? origin.expression.column : [],
        ),
      )
    default:
      return false
  }
}
