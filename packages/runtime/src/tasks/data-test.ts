import { isTruthy, str, type Value } from '@dvt/jinja'
import type { ManifestNode } from '@dvt/project'

import type { Outcome } from '../api.ts'
import type { Context } from '../context/context.ts'
import { fail } from '../errors.ts'
import { field } from '../values/convert.ts'
import { Table } from '../values/table.ts'
import { prepare } from './compile.ts'
import { mainResponse, materialize } from './run-node.ts'

/** A project's own `get_test_sql` may answer with a boolean, a number or the word. */
function holds(value: Value): boolean {
  return typeof value === 'string' ? /^(true|t|1)$/i.test(value) : isTruthy(value)
}

export async function runTest(context: Context, node: ManifestNode, sql?: string): Promise<Outcome> {
  const prepared = await prepare(context, node, sql)
  await materialize(prepared, node.config.materialized)
  const table = field(prepared.results.get('main'), 'table')
  const [row, ...others] = table instanceof Table ? table.rows : []
  if (row?.length !== 3 || others.length > 0) {
    return fail(
      'result',
      "The test's query must give one row of three columns.",
      'Check that fail_calc is an aggregate, such as count(*).',
    )
  }
  const [count = null, shouldWarn = null, shouldError = null] = row
  const { severity = 'error', warn_if: warnIf = '!= 0', error_if: errorIf = '!= 0' } = node.config
  const adapterResponse = mainResponse(prepared)
  const isError = severity.toLowerCase() === 'error' && holds(shouldError)
  if (!isError && !holds(shouldWarn)) return { status: 'pass', message: null, failures: 0, adapterResponse }
  const status = isError || context.run.options.flags.warnError ? 'fail' : 'warn'
  const failures = Math.trunc(Number(str(count ?? 0)))
  const message = `Got ${failures} result${failures === 1 ? '' : 's'}, configured to ${status} if ${isError ? errorIf : warnIf}`
  return { status, message, failures, adapterResponse }
}
