import { duckdbType } from '@dvt/adapter-sdk'

import type { QueryEngine, WholeQuery } from '../decomposition.ts'
import type { Plan } from '../plan.ts'
import { exact, fromWhere, orderBy, selectList, type TranslatedInput, Untranslatable, valueIn, type Writer } from './block.ts'
import { blockOf } from './operators.ts'

/** The whole plan as one SELECT for an engine, or the first thing in it that the engine cannot be shown to do as DuckDB does. */
export function translate(plan: Plan, inputs: readonly TranslatedInput[], { rules, quoteIfNeeded }: QueryEngine): WholeQuery {
  let aliases = 0
  const writer: Writer = { rules, inputs, quoteIfNeeded, alias: () => `t${++aliases}`, definitions: new Map() }
  try {
    const block = blockOf(plan, writer)
    const values = plan.outputs.map((column) => valueIn(block.scope, column))
    const outputs = values.map((value) => exact(rules.output(value), `a result of type ${duckdbType(value.type)}`))
    const definitions = [...writer.definitions.values()].map(({ name, sql }) => `${name} AS (${sql})`)
    const select = `SELECT ${selectList(outputs)} ${fromWhere(block)}${orderBy(block.order, writer)}`
    const sql = definitions.length > 0 ? `WITH ${definitions.join(', ')} ${select}` : select
    return { kind: 'translated', sql: rules.finish?.(sql) ?? sql, types: values.map(({ type }) => type) }
  } catch (error) {
    if (error instanceof Untranslatable) return { kind: 'refused', why: `it uses ${error.message}` }
    throw error
  }
}
