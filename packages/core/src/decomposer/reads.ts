import { childrenOf, type Expression, type Plan, type PlanOf } from './plan.ts'

/** One place where the model scans an input. */
export interface Read {
  readonly scan: PlanOf<'scan'>
  /** Rows that fail any of these play no part in this read. */
  readonly conditions: readonly Expression[]
  /** Any this many of the rows that meet the conditions would do. */
  readonly limit: number | undefined
}

export function conjuncts(condition: Expression): readonly Expression[] {
  return condition.kind === 'call' && condition.name === 'and' ? condition.operands.flatMap(conjuncts) : [condition]
}

/** The scan under a run of filters, if that is all there is. */
export function filteredScan(plan: Plan): Omit<Read, 'limit'> | undefined {
  if (plan.kind === 'scan') return { scan: plan, conditions: [] }
  if (plan.kind !== 'filter') return undefined
  const below = filteredScan(plan.child)
  return below && { scan: below.scan, conditions: [...below.conditions, ...plan.conditions.flatMap(conjuncts)] }
}

/** `limit`: how many of this operator's rows are enough. */
export function readsOf(plan: Plan, limit?: number): readonly Read[] {
  const read = filteredScan(plan)
  if (read) return [{ ...read, limit }]
  return childrenOf(plan).flatMap((child) => readsOf(child, limitFor(child, plan, limit)))
}

/**
 * A LIMIT passes down through an operator that gives at least one row for each of that child's, whichever the others are.
 * `FROM a LEFT JOIN b LIMIT 5` needs five rows of `a`; with an inner join, those five might match nothing.
 */
function limitFor(child: Plan, parent: Plan, limit: number | undefined): number | undefined {
  switch (parent.kind) {
    case 'limit': {
      const count = Math.min(parent.count ?? Infinity, limit ?? Infinity)
      return Number.isFinite(count) ? count + parent.offset : undefined
    }
    case 'project':
    case 'union':
      return limit
    case 'with':
      return child === parent.child ? limit : undefined
    case 'join':
      if (parent.type === 'right') return child === parent.right ? limit : undefined
      return ['left', 'mark', 'single'].includes(parent.type) && child === parent.left ? limit : undefined
    default:
      return undefined
  }
}
