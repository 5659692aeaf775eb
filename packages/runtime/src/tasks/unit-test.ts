import type { Row } from '@dvt/adapter-sdk'
import { fromJs, HostFunction } from '@dvt/jinja'
import type { ManifestNode, UnitTest } from '@dvt/project'

import type { Input, Outcome } from '../api.ts'
import type { Context } from '../context/context.ts'
import { cteName, relationOf, resolveCall } from '../context/references.ts'
import { fail } from '../errors.ts'
import { cte, prependCtes, subquery } from '../sql-text.ts'
import type { Column } from '../values/column.ts'
import { layOut } from '../values/lay-out.ts'
import { compileNode, renderNode } from './compile.ts'
import { namedColumns, rowsSql } from './unit-fixtures.ts'

export async function runUnitTest(outer: Context, test: UnitTest, model: ManifestNode): Promise<Outcome> {
  const context = outer.derive({ unitTest: test })
  for (const [name, value] of Object.entries(test.overrides?.macros ?? {})) {
    const override = new HostFunction(name, () => fromJs(value))
    // A built-in macro is the same one with and without `dbt.`.
    for (const key of [name, name.startsWith('dbt.') ? name.slice(4) : `dbt.${name}`]) context.locals.set(key, override)
  }

  const fixtures = new Map<Input, string>()
  for (const { input: call, rows } of test.given) {
    const input =
      (call.trim() === 'this' ? model : await resolveCall(outer, call)) ??
      fail('unit-test', `The input "${call}" must be a ref(), a source() or this.`)
    if (typeof rows === 'string') {
      fixtures.set(input, rows)
      continue
    }
    const columns = await columnsOf(outer, input)
    namedColumns(call, rows, columns)
    fixtures.set(input, rowsSql(context, rows, columns))
  }
  for (const [input, sql] of fixtures) context.fixtures.set(cteName(input), sql)

  const own = await renderNode(context, model)
  const lacking = [...context.inputs].filter((input) => !fixtures.has(input) && own.includes(cteName(input)))
  if (lacking.length > 0)
    fail(
      'unit-test',
      `The model reads ${lacking.map((input) => (input === model ? 'this' : input.name)).join(', ')}, which \`given\` does not list.`,
    )
  const sql = prependCtes(
    own,
    Array.from(fixtures, ([input, rows]) => cte(cteName(input), rows)),
  )
  return compareRows(context, sql, test.expect.rows)
}

async function columnsOf(context: Context, input: Input): Promise<Column[]> {
  if (input.resource_type === 'model' && input.config.materialized === 'ephemeral' && !context.setting.venue?.locate?.(input)) {
    return context.database.describe((await compileNode(context.derive({ node: input }), input)).sql)
  }
  const columns = await context.database.columns(relationOf(context, input))
  if (columns.length > 0) return columns
  return fail(
    'unit-test',
    `The input ${input.name} is not built, so its columns are unknown.`,
    'Build it first; `dvt run --empty` is enough.',
  )
}

/** Both sides come from one query, so equal values are equal text. */
async function compareRows(context: Context, sql: string, expected: UnitTest['expect']['rows']): Promise<Outcome> {
  const { database } = context
  const all = await database.describe(sql)
  const named =
    typeof expected === 'string'
      ? (await database.describe(expected)).map((column) => ({ [column.fields.name]: null }))
      : expected
  const columns = named.length > 0 ? namedColumns('The model', named, all) : all
  const list = columns.map((column) => column.native.sql).join(', ')
  const sides = { actual: sql, expected: typeof expected === 'string' ? expected : rowsSql(context, expected, columns) }
  const union = Object.entries(sides).map(
    ([side, query]) => `select '${side}' as dbt_side, ${list} from ${subquery(query, `dbt_${side}`)}`,
  )
  const result = await database.query(union.join('\nunion all\n'))

  const balance = new Map<string, { row: Row; count: number }>()
  for (const [side, ...values] of result.rows) {
    // A number with no declared scale prints 1.50 and 1.5 differently.
    const row = values.map((value, index) =>
      result.columns[index + 1]?.type.kind === 'decimal' && value?.includes('.') ? value.replace(/\.?0*$/, '') : value,
    )
    const entry = balance.get(JSON.stringify(row)) ?? { row, count: 0 }
    entry.count += side?.trim() === 'actual' ? 1 : -1
    balance.set(JSON.stringify(row), entry)
  }
  const differences = [...balance.values()].flatMap(({ row, count }) =>
    Array.from({ length: Math.abs(count) }, () => [
      count > 0 ? 'not expected' : 'missing',
      ...row.map((value) => value ?? 'null'),
    ]),
  )
  if (differences.length === 0) return { status: 'pass', message: null, failures: 0, adapterResponse: {} }
  const table = layOut([['', ...columns.map((column) => column.fields.name)], ...differences])
  return { status: 'fail', message: `The model's rows differ from those expected.\n${table}`, failures: 1, adapterResponse: {} }
}
