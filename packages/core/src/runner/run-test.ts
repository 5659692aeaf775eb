import type { ManifestNode } from '@dvt/project'

import type { Query } from '../lane/index.ts'
import type { Invocation } from './invocation.ts'
import { onEngine } from './native-venue.ts'
import { fromRuntime } from './outcomes.ts'
import { federationOf, renderQuery, renderSql } from './rendering.ts'
import type { Outcome } from './results.ts'
import type { RoutedNode } from './routed-node.ts'
import { overStagedRows } from './staged-rows.ts'

export function storesFailures(invocation: Invocation, { config }: ManifestNode): boolean {
  if (config.store_failures_as) return config.store_failures_as !== 'ephemeral'
  return config.store_failures ?? invocation.options.storeFailures ?? false
}

/** The failing rows of a test, found where it runs, as a query that DuckDB can pass on. */
async function failingRows(invocation: Invocation, routed: RoutedNode): Promise<Query> {
  const { route, info } = routed
  if (route.dialect === 'duckdb') return renderQuery(invocation, routed)
  const from = { kind: 'query', sql: await renderSql(invocation, routed) } as const
  const input = { schema: 'test', table: 'failures', connection: await invocation.connections.get(route.target), from }
  return { name: info.name, sql: 'select * from "test"."failures"', inputs: [input], onEvent: invocation.steps(info) }
}

/** A test runs where its inputs are, but its failures are kept on its own target: a source's server is not ours to write to. */
export async function runTest(invocation: Invocation, routed: RoutedNode): Promise<Outcome> {
  const { node, route, info } = routed
  const { runtime, connections } = invocation
  const keeper = storesFailures(invocation, node) ? await connections.get(invocation.outputOf(node.dvt.connection)) : undefined
  if (keeper?.kind === 'storage') {
    const message = `The failures of ${node.name} are not stored: '${keeper.name}' holds files.`
    invocation.warn({ code: 'DVT012', message, fix: "Set the test's target to a database." }, info)
    node.config.store_failures_as = 'ephemeral'
    node.config.store_failures = false
  }
  if (keeper?.kind === 'engine' && (route.dialect === 'duckdb' || route.target !== keeper.name)) {
    // A view would outlive the staged rows that it reads.
    node.config.store_failures_as = 'table'
    return overStagedRows(invocation, routed, await failingRows(invocation, routed), (venue, sql) =>
      runtime.test(node, venue, sql),
    )
  }
  if (route.dialect === 'native') return fromRuntime(await onEngine(invocation, route, (venue) => runtime.test(node, venue)))
  return fromRuntime(await runtime.test(node, (await federationOf(invocation, routed)).venue))
}
