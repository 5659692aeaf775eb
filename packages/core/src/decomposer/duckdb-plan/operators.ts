import { type Definition, type Expression, type Plan, type PlanColumn, type PlanType, referenceTo } from '../plan.ts'
import { readType } from './constants.ts'
import { readAggregate, readExpression, readSortKeys, readWindowCall } from './expressions.ts'
import { mapped, readJoin, sideBySide } from './joins.ts'
import { type JsonExpression, type JsonOperator, parsePlanJson } from './json.ts'
import { readScan, shadowSchema } from './scans.ts'

/** `shadows` names each input's shadow table. Throws if the plan reads one in a way that is not understood. */
export function readPlan(text: string, shadows: readonly string[]): Plan {
  const definitions = new Map<number | undefined, Definition>()

  function read(json: JsonOperator): Plan {
    const scan = readScan(json, shadows)
    if (scan) return scan
    if (json.function_data?.schema === shadowSchema) throw new Error('it reads a table that is not one of its inputs')
    const [first, second] = json.children ?? []
    if (json.type === 'LOGICAL_MATERIALIZED_CTE' && first && second) {
      const definition = { plan: read(first) }
      definitions.set(json.table_index, definition)
      const child = read(second)
      return { kind: 'with', definition, child, outputs: child.outputs }
    }
    const definition = json.type === 'LOGICAL_CTE_REF' ? definitions.get(json.cte_index) : undefined
    if (definition) {
      return { kind: 'reference', definition, outputs: definition.plan.outputs.map((column) => computed(referenceTo(column))) }
    }
    const children = (json.children ?? []).map(read)
    const name = json.type.replace('LOGICAL_', '').replaceAll('_', ' ')
    return readOperator(json, children) ?? { kind: 'other', name, children, outputs: [] }
  }

  return read(parsePlanJson(text))
}

function computed(expression: Expression): PlanColumn {
  return { type: expression.kind === 'opaque' ? undefined : expression.type, origin: { kind: 'expression', expression } }
}

function unnamed(type: PlanType): PlanColumn {
  return { type, origin: { kind: 'other' } }
}

function readOperator(json: JsonOperator, children: readonly Plan[]): Plan | undefined {
  const [child, right] = children
  if (json.type === 'LOGICAL_EMPTY_RESULT') {
    return { kind: 'values', rows: [], outputs: (json.return_types ?? []).map((type) => unnamed(readType(type))) }
  }
  if (json.type === 'LOGICAL_DUMMY_SCAN') {
    const type = { kind: 'integer', bits: 32, signed: true } as const
    return { kind: 'values', rows: [[{ kind: 'constant', value: '0', type }]], outputs: [unnamed(type)] }
  }
  if (!child) return undefined
  const scope = child.outputs
  const expressions = json.expressions ?? []
  const readAll = (list: readonly JsonExpression[]): Expression[] => list.map((item) => readExpression(item, scope))
  switch (json.type) {
    case 'LOGICAL_PROJECTION':
      return { kind: 'project', child, outputs: readAll(expressions).map(computed) }
    case 'LOGICAL_FILTER':
      return { kind: 'filter', child, conditions: readAll(expressions), outputs: mapped(scope, json.projection_map) }
    case 'LOGICAL_COMPARISON_JOIN':
    case 'LOGICAL_ANY_JOIN':
    case 'LOGICAL_CROSS_PRODUCT':
      return right && readJoin(json, child, right)
    case 'LOGICAL_AGGREGATE_AND_GROUP_BY': {
      const groups = readAll(json.groups ?? []).map(computed)
      const sets = json.grouping_sets ?? []
      if (json.grouping_functions?.length || sets.length > 1 || sets.some((set) => set.length !== groups.length)) {
        return { kind: 'other', name: 'GROUPING SETS', children, outputs: [] }
      }
      const calls = expressions.map((item): PlanColumn => ({
        type: readType(item.return_type),
        origin: { kind: 'aggregate', call: readAggregate(item, scope) },
      }))
      return { kind: 'aggregate', child, groups: groups.length, outputs: [...groups, ...calls] }
    }
    case 'LOGICAL_WINDOW': {
      const calls = expressions.map((item): PlanColumn => ({
        type: readType(item.return_type),
        origin: { kind: 'window', call: readWindowCall(item, scope) },
      }))
      return { kind: 'window', child, outputs: sideBySide(scope, calls) }
    }
    case 'LOGICAL_DISTINCT': {
      const targets = new Set(
        readAll(json.distinct_targets ?? []).map((target) => (target.kind === 'column' ? target.column : undefined)),
      )
      const whole = json.distinct_type === 'DISTINCT' && !targets.has(undefined) && scope.every((column) => targets.has(column))
      return whole
        ? { kind: 'distinct', child, outputs: scope }
        : { kind: 'other', name: 'DISTINCT ON', children, outputs: scope }
    }
    case 'LOGICAL_ORDER_BY':
      return { kind: 'order', child, keys: readSortKeys(json.orders, scope), outputs: mapped(scope, json.projections) }
    case 'LOGICAL_LIMIT':
      return readLimit(json, child)
    case 'LOGICAL_UNION':
      return json.setop_all ? { kind: 'union', children, outputs: scope.map((column) => unnamed(column.type)) } : undefined
    case 'LOGICAL_EXPRESSION_GET': {
      const rows = (expressions as readonly unknown[] as readonly JsonExpression[][]).map(readAll)
      const outputs = (rows[0] ?? []).map((value) => unnamed(computed(value).type))
      return json.children?.[0]?.type === 'LOGICAL_DUMMY_SCAN' ? { kind: 'values', rows, outputs } : undefined
    }
    default:
      return undefined
  }
}

function readLimit({ limit_val: count, offset_val: offset }: JsonOperator, child: Plan): Plan | undefined {
  if (!count || !offset) return undefined
  if (
    ![count, offset].every(
      (bound) => ['UNSET', 'CONSTANT_VALUE'].includes(bound.type) && Number.isSafeInteger(bound.constant_integer),
    )
  ) {
    return undefined
  }
  const rows = count.type === 'UNSET' ? undefined : count.constant_integer
  return { kind: 'limit', child, count: rows, offset: offset.constant_integer, outputs: child.outputs }
}
