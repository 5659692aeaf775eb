import { expect, it } from 'vitest'

import { runOrder } from './run-order.ts'

const parents: Record<string, string[]> = {
  a: [],
  b: [],
  only_a: ['a'],
  both: ['only_a', 'b'],
  last: ['both'],
  test_a: ['a'],
  test_ab: ['a', 'b'],
  unit_1: ['only_a'],
  unit_2: ['only_a'],
}
const ids = Object.keys(parents)
const graph = {
  nodes: Object.fromEntries(ids.map((id) => [id, { resource_type: id.startsWith('test') ? 'test' : 'model' }])),
  unit_tests: Object.fromEntries(['unit_1', 'unit_2'].map((id) => [id, { unique_id: id, depends_on: { nodes: parents[id] } }])),
  parent_map: parents,
  child_map: Object.fromEntries(ids.map((id) => [id, ids.filter((child) => parents[child]!.includes(id))])),
} as unknown as Parameters<typeof runOrder>[0]

it('holds a node for the tests whose parents are all above it, and a model for its unit tests', () => {
  expect(Object.fromEntries(runOrder(graph, ids, true))).toEqual({
    ...parents,
    only_a: ['a', 'test_a', 'unit_1', 'unit_2'],
    both: ['only_a', 'b', 'test_ab'],
    unit_1: ['a', 'test_a'],
    unit_2: ['a', 'test_a'],
  })
})

it('holds nothing for a test that is not selected', () => {
  expect(Object.fromEntries(runOrder(graph, ['a', 'only_a', 'both'], true))).toEqual(parents)
})
