import { columnDefinitions, keysMatch, type Publisher, type Spelling, standardPublisher } from '@dvt/adapter-sdk'

export function duckdbPublisher(spelling: Spelling): Publisher {
  return standardPublisher(spelling, {
    // In the run's own in-memory catalog, which every connection sees, so that the file is written once.
    temporary: {
      name: ({ identifier }) => ({ database: 'memory', schema: 'main', identifier }),
      create: (table, columns) => [`CREATE TABLE ${spelling.relation(table)} (${columnDefinitions(spelling, columns)})`],
    },
    deleteMatching(upsert, { target, staging }) {
      const match = keysMatch(spelling, { ...upsert, nullKeys: false }, 'staged', 'held', 'IS NOT DISTINCT FROM')
      return [`DELETE FROM ${spelling.relation(target)} held USING ${spelling.relation(staging)} staged WHERE ${match}`]
    },
  })
}
