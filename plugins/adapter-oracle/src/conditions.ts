import { conservativeConditions } from '@dvt/adapter-kit'
import { type Condition, type Dialect, quoteText, type Verdict } from '@dvt/adapter-sdk'

import { oracleLiteral, secondsFormat } from './literals.ts'
import { quoteIfNeeded } from './names.ts'

/**
 * The default for text leaves out `''`, which is NULL here: `x = ''` would match nothing, where DuckDB is asked about a value.
 * An empty LOB is not NULL on the server, but may arrive as one.
 */
const rules = (literal: Dialect['literal']): Dialect['condition'] =>
  conservativeConditions({
    quoteIfNeeded,
    literal,
    comparable: ({ nativeType }) =>
      /^(?:N?(?:VAR)?CHAR|NUMBER|FLOAT|BINARY_|DATE|TIMESTAMP|INTERVAL|RAW|BOOLEAN)/.test(nativeType),
  })

const general = rules(oracleLiteral)

/** Beside a TIMESTAMP, a DATE column would be converted, and its index not used. It has whole seconds, so a bound can be cut to them. */
const onDates = rules((value, type) =>
  value !== null && type.kind === 'timestamp'
    ? `TO_DATE(${quoteText(value.slice(0, 19))}, '${secondsFormat}')`
    : oracleLiteral(value, type),
)

export function oracleCondition(condition: Condition): Verdict {
  if (condition.kind !== 'compare' || condition.right.kind !== 'literal') return general(condition)
  const { left, right } = condition
  if (right.type.kind.startsWith('timestamp') && right.value < '1582-11') {
    return { kind: 'unsupported', why: "Oracle's calendar differs from DuckDB's before November 1582" }
  }
  return (left.kind === 'column' && left.column.nativeType === 'DATE' ? onDates : general)(condition)
}
