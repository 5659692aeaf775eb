import type { Site, SiteNode, SitePlan } from '@dvt/docs-site'
import { type Catalog, type GraphMember, graphMembers, isManifestNode, type TestNode } from '@dvt/project'

import { displayName, isEphemeral } from '../../router/index.ts'
import type { Invocation } from '../invocation.ts'
import { problemText } from '../problems.ts'
import type { PlannedNode } from '../results.ts'
import { examine } from '../routed-node.ts'
import { type LastRun, readLastRuns } from './last-runs.ts'

type Shown = Extract<GraphMember, { resource_type: SiteNode['kind'] }>

const kinds: ReadonlySet<string> = new Set<SiteNode['kind']>(['source', 'seed', 'model', 'snapshot', 'exposure'])

/** `docs: {show: false}` hides a node, as in dbt. */
const isShown = (member: GraphMember): member is Shown =>
  kinds.has(member.resource_type) && (!isManifestNode(member) || member.docs.show)

function sitePlan(plan: PlannedNode, last: LastRun | undefined): SitePlan {
  const rowsFrom = (connection: string, relation: string): number | undefined =>
    last?.extractions.find((each) => each.connection === connection && each.relation === relation)?.rows
  return {
    path: plan.path ?? 'none',
    why: plan.why ?? '',
    dialect: plan.dialect ?? '',
    extractions: plan.extractions.map(({ connection, relation, sql }) => ({
      connection,
      relation,
      sql,
      rows: rowsFrom(connection, relation),
    })),
    keptLocal: plan.kept_local,
    load: plan.load ? { route: plan.load.route, publish: plan.load.publish } : undefined,
    problems: [...plan.errors, ...plan.warnings].map(problemText),
  }
}

/** The table's own columns in its order, then those that are only described. */
function siteColumns(member: Shown, catalog: Catalog): SiteNode['columns'] {
  const described = new Map(
    Object.values(member.resource_type === 'exposure' ? {} : member.columns).map((column) => [column.name.toLowerCase(), column]),
  )
  const stored = Object.values((catalog.nodes[member.unique_id] ?? catalog.sources[member.unique_id])?.columns ?? {})
  const found = stored
    .toSorted((a, b) => a.index - b.index)
    .map(({ name, type, comment }) => {
      const description = described.get(name.toLowerCase())?.description || (comment ?? '')
      described.delete(name.toLowerCase())
      return { name, type, description }
    })
  return [
    ...found,
    ...[...described.values()].map(({ name, data_type: type, description }) => ({ name, type: type ?? undefined, description })),
  ]
}

function testsByMember(members: readonly GraphMember[]): ReadonlyMap<string, readonly TestNode[]> {
  const tests = new Map<string, TestNode[]>()
  for (const test of members.filter((member) => member.resource_type === 'test')) {
    for (const id of test.attached_node ? [test.attached_node] : test.depends_on.nodes)
      tests.set(id, [...(tests.get(id) ?? []), test])
  }
  return tests
}

export function siteOf(invocation: Invocation, plans: readonly PlannedNode[], catalog: Catalog): Site {
  const { project } = invocation
  const members = [...graphMembers(project.manifest)]
  const shown = new Map(members.filter(isShown).map((member) => [member.unique_id, member]))
  const planOf = new Map(plans.map((plan) => [plan.unique_id, plan]))
  const tests = testsByMember(members)
  const lastRuns = readLastRuns(project)

  function connectionOf(member: Shown): string | undefined {
    if (member.resource_type === 'exposure') return undefined
    const isNamedOnly = member.dvt.errors.length > 0
    return isNamedOnly ? (member.dvt.connection ?? project.profile.target) : invocation.outputOf(member.dvt.connection)
  }

  /** Whether DuckDB reads the parent. An inlined ephemeral model has no rows of its own: those of its parents move. */
  function parentsOf(member: Shown): SiteNode['parents'] {
    const route = isManifestNode(member) ? examine(invocation, member).route : undefined
    const plan = planOf.get(member.unique_id)
    const isFederated =
      route?.dialect === 'duckdb' &&
      (plan?.path !== 'whole_query' || route.inputs.some((input) => input.connection !== route.target))
    const ids = 'depends_on' in member ? member.depends_on.nodes.filter((id) => shown.has(id)) : []
    return ids.map((id) => ({ id, moves: isFederated && route.inputs.some((input) => input.id === id) }))
  }

  function siteNode(member: Shown): SiteNode {
    const { unique_id: id } = member
    const [plan, last] = [planOf.get(id), lastRuns[id]]
    const node = isManifestNode(member) ? member : undefined
    return {
      id,
      name: member.resource_type === 'exposure' ? member.name : displayName(member),
      kind: member.resource_type,
      connection: connectionOf(member),
      relation:
        member.resource_type !== 'exposure' && !(node && isEphemeral(node)) ? (member.relation_name ?? undefined) : undefined,
      materialized: node?.config.materialized,
      file: member.dvt.file,
      description: member.description,
      tags: member.tags,
      parents: parentsOf(member),
      columns: siteColumns(member, catalog),
      tests: (tests.get(id) ?? []).map((test) => ({
        name: test.test_metadata?.name ?? test.name,
        column: test.column_name ?? undefined,
        status: lastRuns[test.unique_id]?.status,
      })),
      sql: node?.raw_code,
      compiledSql: node?.compiled_code,
      plan: plan && sitePlan(plan, last),
      lastRun: last && { status: last.status, at: last.at, seconds: last.seconds, rows: last.rows },
    }
  }

  const nodes = [...shown.values()].map(siteNode)
  const connections = [...new Set([project.profile.target, ...nodes.flatMap((node) => node.connection ?? [])])]
  return {
    project: project.config.name,
    target: project.profile.target,
    generatedAt: new Date().toISOString(),
    connections: connections.map((name) => ({ name, type: invocation.described(name)?.type ?? '' })),
    nodes,
  }
}
