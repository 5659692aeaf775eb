import { duckdbDialect } from '@dvt/adapter-kit'
import { type Condition, type Dialect, duckdbType, type LogicalType, type Operand } from '@dvt/adapter-sdk'

import { sameType } from '../compute/duckdb-sql.ts'
import { pointer } from './json-text.ts'
import { storedType } from './stored-types.ts'

/** The column that holds a file's Delta statistics, in the table that `Pruner.onFiles` is a condition on. */
export const statsColumn = 'dvt_stats'

/**
 * Turns a filter on rows into one on files, which is true of every file that may hold such a row.
 *
 *     day = DATE '2031-03-04' AND id > 7    ->    day = DATE '2031-03-04' AND coalesce(<greatest id> >= 7, true)
 *
 * A filter is the dialect's own tests joined by AND and OR, with no NOT, so each test may be replaced by a looser one.
 */
export interface Pruner extends Pick<Dialect, 'condition'> {
  onFiles(where: string): string
}

function columnsOf(operand: Operand): string[] {
  if (operand.kind === 'column') return [operand.column.name]
  return operand.kind === 'literal' ? [] : (operand.kind === 'cast' ? [operand.operand] : operand.operands).flatMap(columnsOf)
}

/** Writers cut text short, and times to milliseconds. Floats may leave NaN out, and decimals pass through a double. */
function bounds(name: string, type: LogicalType): readonly [string, string] | undefined {
  const stat = (kind: string): string =>
    `TRY_CAST(json_extract_string(${statsColumn}, ${pointer(kind, name)}) AS ${duckdbType(type)})`
  const [least, greatest] = [stat('minValues'), stat('maxValues')]
  if (!sameType(storedType(type, 'delta'), type)) return undefined
  if (type.kind === 'integer' || type.kind === 'date') return [least, greatest]
  if (type.kind === 'text') return [least, `(${greatest} || repeat(chr(1114111), 2))`]
  const isMoment = type.kind === 'timestamp' || type.kind === 'timestamptz'
  return isMoment ? [`(${least} - INTERVAL 1 MILLISECOND)`, `(${greatest} + INTERVAL 1 MILLISECOND)`] : undefined
}

function byStatistics(condition: Condition): string | undefined {
  const operand = condition.kind === 'compare' ? condition.left : condition.operand
  if (operand.kind !== 'column' || operand.column.readAs) return undefined
  const { name, type } = operand.column
  if (condition.kind === 'is-null') {
    const count = (...path: string[]): string => `TRY_CAST(json_extract_string(${statsColumn}, ${pointer(...path)}) AS BIGINT)`
    return `${count('nullCount', name)} ${condition.negated ? `< ${count('numRecords')}` : '> 0'}`
  }
  const [least, greatest] = bounds(name, type) ?? []
  if (least === undefined || condition.kind === 'like') return undefined
  if (condition.kind === 'in') {
    const values = `[${condition.values.map((value) => duckdbDialect.literal(value, type)).join(', ')}]`
    return condition.negated ? undefined : `${least} <= list_max(${values}) AND ${greatest} >= list_min(${values})`
  }
  const { operator, right } = condition
  if (right.kind !== 'literal' || operator === '<>') return undefined
  const value = duckdbDialect.literal(right.value, right.type)
  if (operator === '=') return `${least} <= ${value} AND ${greatest} >= ${value}`
  return `${operator.startsWith('<') ? least : greatest} ${operator} ${value}`
}

export function pruner(partitionBy: readonly string[]): Pruner {
  const looser = new Map<string, string>()
  return {
    condition(condition) {
      const verdict = duckdbDialect.condition(condition)
      if (verdict.kind === 'unsupported') return verdict
      const operands = condition.kind === 'compare' ? [condition.left, condition.right] : [condition.operand]
      const onPartitions = operands.flatMap(columnsOf).every((name) => partitionBy.includes(name))
      looser.set(verdict.sql, onPartitions ? verdict.sql : `coalesce(${byStatistics(condition) ?? 'true'}, true)`)
      return verdict
    },
    onFiles(where) {
      const tests = [...looser.keys()].toSorted((a, b) => b.length - a.length)
      let result = ''
      for (let rest = where; rest !== '';) {
        const test = tests.find((known) => rest.startsWith(known))
        const taken = test ?? /^(?:[()]| AND | OR |1 = [01])/.exec(rest)?.[0]
        if (taken === undefined) return 'true'
        result += test === undefined ? taken : `(${looser.get(test)})`
        rest = rest.slice(taken.length)
      }
      return result
    },
  }
}
