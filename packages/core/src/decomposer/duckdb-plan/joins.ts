import { type Expression, type JoinType, type Plan, type PlanColumn, predicate } from '../plan.ts'
import { comparisonNames, readExpression } from './expressions.ts'
import type { JsonOperator } from './json.ts'

const joinTypes = new Map<string, JoinType>([
  ['INNER', 'inner'],
  ['LEFT', 'left'],
  ['RIGHT', 'right'],
  ['FULL', 'full'],
  ['SEMI', 'semi'],
  ['ANTI', 'anti'],
  ['MARK', 'mark'],
  ['SINGLE', 'single'],
])

/** An operator's projection map keeps only some of its child's columns. */
export function mapped(columns: readonly PlanColumn[], map: readonly number[] | undefined): readonly PlanColumn[] {
  return map?.length ? map.flatMap((position) => columns[position] ?? []) : columns
}

/** Positions after a side whose columns are not known would be wrong. */
export function sideBySide(left: readonly PlanColumn[], right: readonly PlanColumn[]): readonly PlanColumn[] {
  return left.length > 0 && right.length > 0 ? [...left, ...right] : []
}

export function readJoin(json: JsonOperator, left: Plan, right: Plan): Plan | undefined {
  const type = joinTypes.get(json.join_type ?? 'INNER')
  if (!type) return undefined
  const both = sideBySide(left.outputs, right.outputs)
  const conditions = (json.conditions ?? []).map((condition): Expression => {
    if (!condition.right) return readExpression(condition.left, both)
    const operands = [readExpression(condition.left, left.outputs), readExpression(condition.right, right.outputs)]
    const name = comparisonNames.get(condition.comparison)
    return name ? predicate(name, ...operands) : { kind: 'opaque', name: condition.comparison, operands }
  })
  if (json.condition) conditions.push(readExpression(json.condition, both))
  const kept = mapped(left.outputs, json.left_projection_map)
  const added: readonly PlanColumn[] =
    type === 'mark'
      ? [{ type: { kind: 'boolean' }, origin: { kind: 'subquery' } }]
      : mapped(right.outputs, json.right_projection_map)
  return {
    kind: 'join',
    type,
    left,
    right,
    conditions,
    outputs: type === 'semi' || type === 'anti' ? kept : sideBySide(kept, added),
  }
}
