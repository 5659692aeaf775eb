import { andThen, compile, Dict, fromJs, hasJinja, HostObject, mapInOrder, type MaybeAsync, type Value } from '@dvt/jinja'

import type { Context } from '../context/context.ts'

const looksLikeCall = /^\s*(env_var|ref|var|source|doc)\s*\(.+\)\s*$/

/** A generic test's argument. Text is a template, and a bare `ref('x')` counts as one. */
function testArgument(context: Context, value: unknown): MaybeAsync<Value> {
  if (typeof value === 'string') {
    const source = looksLikeCall.test(value) ? `{{ ${value} }}` : value
    return hasJinja(source) ? context.run.snippet(source).renderNative(context.scope, context.renderOptions) : source
  }
  if (Array.isArray(value)) return mapInOrder(value, (item) => testArgument(context, item))
  // YAML's 1.0 and its dates are already template values.
  if (value instanceof HostObject) return value
  return typeof value === 'object' && value !== null ? testArguments(context, value) : fromJs(value)
}

function testArguments(context: Context, values: object): MaybeAsync<Dict> {
  const entries = mapInOrder(Object.entries(values), ([key, value]) =>
    andThen(
      key === 'column_name' && !hasJinja(String(value)) ? fromJs(value) : testArgument(context, value),
      (rendered) => [key, rendered] as const,
    ),
  )
  return andThen(entries, (pairs) => new Dict(pairs))
}

/** Renders the node's own code, or one of its hooks. */
export async function renderCode(context: Context, code: string): Promise<string> {
  const { node } = context
  if (node?.resource_type === 'test' && node.test_metadata) {
    const { quotedColumn } = node.dvt
    const quoted = quotedColumn === undefined ? {} : { column_name: `{{ adapter.quote(${JSON.stringify(quotedColumn)}) }}` }
    context.locals.set('_dbt_generic_test_kwargs', await testArguments(context, { ...node.test_metadata.kwargs, ...quoted }))
    return context.render(code)
  }
  if (!node || code !== node.raw_code || !hasJinja(code)) return context.render(code)
  return compile(code, { name: node.dvt.file, line: node.dvt.line }).render(context.scope, context.renderOptions)
}
