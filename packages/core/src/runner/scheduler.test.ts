import fc from 'fast-check'
import { expect, it } from 'vitest'

import { runSchedule } from './scheduler.ts'

const threads: Record<string, number> = { a: 1, b: 2, c: 3 }

const vertices = fc.array(
  fc.record({
    parents: fc.array(fc.nat(), { maxLength: 3 }),
    uses: fc.subarray(Object.keys(threads)),
    isJob: fc.boolean(),
    fails: fc.nat(5).map((draw) => draw === 0),
    ticks: fc.nat(6),
  }),
  { maxLength: 30 },
)

it('runs a job once, after its ancestors and within every limit, unless one of them failed', async () => {
  await fc.assert(
    fc.asyncProperty(vertices, async (drawn) => {
      const graph = drawn.map((vertex, id) => ({
        ...vertex,
        id,
        parents: id === 0 ? [] : vertex.parents.map((parent) => parent % id),
      }))
      const ancestors: Set<number>[] = []
      for (const { parents } of graph) ancestors.push(new Set(parents.flatMap((parent) => [parent, ...ancestors[parent]!])))
      const jobsAbove = (id: number) => [...ancestors[id]!].filter((ancestor) => graph[ancestor]!.isJob)
      const jobs = graph.filter((vertex) => vertex.isJob)
      const ended: [number, string][] = []
      const busy: Record<string, number> = { a: 0, b: 0, c: 0 }

      await runSchedule({
        parents: new Map(graph.map(({ id, parents }) => [String(id), parents.map(String)])),
        jobs: new Map(jobs.map((job) => [String(job.id), job])),
        threads: (connection) => threads[connection]!,
        stop: new AbortController().signal,
        skip: (job) => ended.push([job.id, 'skipped']),
        async run(job) {
          expect(ended.map(([id]) => id)).toEqual(expect.arrayContaining(jobsAbove(job.id)))
          for (const connection of job.uses) expect(++busy[connection]!).toBeLessThanOrEqual(threads[connection]!)
          for (let tick = 0; tick < job.ticks; tick++) await Promise.resolve()
          for (const connection of job.uses) busy[connection]!--
          ended.push([job.id, 'ran'])
          return !job.fails
        },
      })

      const expected = jobs.map(({ id }) => [id, jobsAbove(id).some((above) => graph[above]!.fails) ? 'skipped' : 'ran'])
      expect(ended.toSorted(([a], [b]) => a - b)).toEqual(expected)
    }),
    { seed: 7, numRuns: 200 },
  )
})

it('fills every thread, and starts nothing once it is stopped', async () => {
  const stop = new AbortController()
  const ids = ['1', '2', '3', '4', '5']
  const log: string[] = []
  await runSchedule({
    parents: new Map(ids.map((id) => [id, []])),
    jobs: new Map(ids.map((id) => [id, { id, uses: ['c'] }])),
    threads: () => 3,
    stop: stop.signal,
    skip: (job) => log.push(`skip ${job.id}`),
    async run(job) {
      log.push(`run ${job.id}`)
      await Promise.resolve()
      stop.abort()
      return true
    },
  })
  expect(log).toEqual(['run 1', 'run 2', 'run 3', 'skip 4', 'skip 5'])
})
