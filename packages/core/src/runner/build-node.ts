import type { Outcome as RuntimeOutcome, Venue } from '@dvt/runtime'

import type { LaneNode, NodeOutcome } from '../lane/index.ts'
import type { Invocation } from './invocation.ts'
import { onEngine } from './native-venue.ts'
import { fromLane, fromRuntime, movementOf } from './outcomes.ts'
import { createSchemaOf, storedAt } from './relations.ts'
import { federationOf, renderLaneNode, renderQuery } from './rendering.ts'
import type { Outcome } from './results.ts'
import type { RoutedNode } from './routed-node.ts'
import { seedNode } from './seed-node.ts'

/** Loads a result that DuckDB computes, between the node's hooks. */
async function load(invocation: Invocation, { node, route, info }: RoutedNode, laneNode: LaneNode): Promise<NodeOutcome> {
  const { lane, runtime } = invocation
  if (laneNode.target.connection.kind === 'storage') {
    if (node.config['pre-hook']?.length || node.config['post-hook']?.length) {
      const message = `The hooks of ${node.name} are not run: '${route.target}' holds files, and cannot run SQL.`
      invocation.warn({ code: 'DVT005', message, fix: 'Remove its hooks, or build it on a database.' }, info)
    }
    return lane.run(laneNode)
  }
  const run = (): Promise<NodeOutcome> => lane.run(laneNode).finally(() => runtime.forgetRelations(route.target))
  return onEngine(invocation, { target: route.target }, (venue) => runtime.aroundLoad(node, venue, run))
}

/** Computes the node's query in DuckDB, and runs `work` on its target, over a table that holds the rows. */
async function overStagedRows(
  invocation: Invocation,
  routed: RoutedNode,
  work: (venue: Venue, sql: string) => Promise<RuntimeOutcome>,
): Promise<Outcome> {
  const { node, route } = routed
  const query = await renderQuery(invocation, routed)
  const beside = await storedAt(invocation, node, route.target)
  await createSchemaOf(invocation, beside)
  const staged = await invocation.lane.stage(query, beside, node.config)
  try {
    const outcome = await onEngine(invocation, { target: route.target }, (venue) =>
      work(venue, `select * from ${venue.engine.dialect.relation(staged.relation)}`),
    )
    return { ...fromRuntime(outcome), movement: movementOf(route.path, staged.outcome) }
  } finally {
    await staged.drop()
  }
}

/** Builds a model, a seed or a snapshot. */
export async function buildNode(invocation: Invocation, routed: RoutedNode): Promise<Outcome> {
  const { node, route, info } = routed
  const { lane, runtime } = invocation
  for (const warning of route.warnings) invocation.warn(warning, info)
  if (node.resource_type === 'seed')
    return fromLane(route.path, await load(invocation, routed, await seedNode(invocation, routed, node)))
  if (route.dialect === 'duckdb' && node.resource_type === 'model') {
    return fromLane(route.path, await load(invocation, routed, await renderLaneNode(invocation, routed)))
  }

  const build = async (): Promise<Outcome> => {
    if (route.dialect === 'duckdb') return overStagedRows(invocation, routed, (venue, sql) => runtime.run(node, venue, sql))
    node.config.materialized = route.materialized
    const outcome = await onEngine(invocation, route, (venue) => runtime.run(node, venue))
    return { ...fromRuntime(outcome), movement: movementOf(route.path) }
  }
  return lane.locked(await storedAt(invocation, node, route.target), build, invocation.steps(info))
}

export function storesFailures(invocation: Invocation, { config }: RoutedNode['node']): boolean {
  if (config.store_failures_as) return config.store_failures_as !== 'ephemeral'
  return config.store_failures ?? invocation.options.storeFailures ?? false
}

export async function runTest(invocation: Invocation, routed: RoutedNode): Promise<Outcome> {
  const { node, route } = routed
  const { runtime, connections, project } = invocation
  const stores = storesFailures(invocation, node)
  if (stores && route.target !== project.profile.resolve(node.dvt.connection).name) {
    // Parsing put its table in the default target's database, before it was known where it would run.
    const own = invocation.described(route.target)
    const standard = invocation.described(project.profile.target)
    node.database = node.config.database ?? own?.database ?? null
    if (own && standard && node.schema.startsWith(standard.schema))
      node.schema = own.schema + node.schema.slice(standard.schema.length)
  }
  if (route.dialect === 'native') return fromRuntime(await onEngine(invocation, route, (venue) => runtime.test(node, venue)))
  if (!stores || (await connections.get(route.target)).kind === 'storage') {
    return fromRuntime(await runtime.test(node, (await federationOf(invocation, routed)).venue))
  }
  // A view would outlive the staged rows that it reads.
  node.config.store_failures_as = 'table'
  return overStagedRows(invocation, routed, (venue, sql) => runtime.test(node, venue, sql))
}
