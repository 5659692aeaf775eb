import fc from 'fast-check'
import { expect, test } from 'vitest'

import { layOut } from './layout.ts'

const graphs = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 60 })
  .map(
    (picks) =>
      new Map(picks.map((own, index) => [`n${index}`, index ? [...new Set(own.map((pick) => `n${pick % index}`))] : []])),
  )

test('every parent is left of its child, and no two nodes overlap', () => {
  const property = fc.property(graphs, (parents) => {
    const { places } = layOut(parents)
    for (const [id, above] of parents) for (const parent of above) expect(places.get(parent)!.x).toBeLessThan(places.get(id)!.x)
    const sorted = [...places.values()].sort((a, b) => a.x - b.x || a.y - b.y)
    expect(sorted.filter((place, index) => sorted[index + 1]?.x === place.x && sorted[index + 1]!.y - place.y < 0.999)).toEqual(
      [],
    )
  })
  fc.assert(property, { seed: 1, numRuns: 100 })
})

test('the nodes of a cycle are placed too', () => {
  expect(
    layOut(
      new Map([
        ['a', ['b']],
        ['b', ['a']],
      ]),
    ).places.size,
  ).toBe(2)
})
