import type { Manifest } from '@dvt/project'

type Graph = Pick<Manifest, 'nodes' | 'unit_tests' | 'parent_map' | 'child_map'>

function descendants(graph: Graph, id: string, isTest: (id: string) => boolean): Set<string> {
  const found = new Set([id])
  for (const member of found) for (const child of graph.child_map[member] ?? []) if (!isTest(child)) found.add(child)
  found.delete(id)
  return found
}

/** The first nodes that lie downstream of everything a test reads. The rest follow from them. */
function guardedBy(graph: Graph, test: string, isTest: (id: string) => boolean): string[] {
  const [first, ...others] = graph.parent_map[test] ?? []
  if (first === undefined) return []
  if (others.length === 0) return (graph.child_map[first] ?? []).filter((child) => !isTest(child))
  const below = others.map((parent) => descendants(graph, parent, isTest))
  const shared = new Set([...descendants(graph, first, isTest)].filter((id) => below.every((set) => set.has(id))))
  return [...shared].filter((id) => !graph.parent_map[id]?.some((parent) => shared.has(parent)))
}

/**
 * What each node waits for. With `testsGuard`, as in `dbt build`, a node also waits for the selected tests whose parents are
 * all upstream of it, and a model for its own unit tests.
 */
export function runOrder(graph: Graph, selected: readonly string[], testsGuard: boolean): Map<string, string[]> {
  // The selected nodes come first, since ties are broken by this order.
  const parents = new Map([...selected, ...Object.keys(graph.parent_map)].map((id) => [id, [...(graph.parent_map[id] ?? [])]]))
  if (!testsGuard) return parents

  const isTest = (id: string): boolean => graph.nodes[id]?.resource_type === 'test' || id in graph.unit_tests
  for (const id of selected) {
    if (graph.nodes[id]?.resource_type === 'test')
      for (const guarded of guardedBy(graph, id, isTest)) parents.get(guarded)?.push(id)
  }
  const unitTests = selected.flatMap((id) => graph.unit_tests[id] ?? [])
  // All of them take their model's parents before any is added to those, so that one model's unit tests do not wait for each other.
  for (const test of unitTests) parents.set(test.unique_id, [...(parents.get(test.depends_on.nodes[0] ?? '') ?? [])])
  for (const test of unitTests) parents.get(test.depends_on.nodes[0] ?? '')?.push(test.unique_id)
  return parents
}
