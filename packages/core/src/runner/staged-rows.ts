import type { Outcome as RuntimeOutcome, Venue } from '@dvt/runtime'

import type { Query } from '../lane/index.ts'
import type { Invocation } from './invocation.ts'
import { onEngine } from './native-venue.ts'
import { fromRuntime, movementOf } from './outcomes.ts'
import { createSchemaOf, storedAt } from './relations.ts'
import type { Outcome } from './results.ts'
import type { RoutedNode } from './routed-node.ts'

/** Computes the query in DuckDB, and runs `work` on the node's own connection, with a SELECT of a table that holds the rows. */
export async function overStagedRows(
  invocation: Invocation,
  { node, route }: RoutedNode,
  query: Query,
  work: (venue: Venue, sql: string) => Promise<RuntimeOutcome>,
): Promise<Outcome> {
  const beside = await storedAt(invocation, node)
  await createSchemaOf(invocation, beside)
  const staged = await invocation.lane.stage(query, beside, node.config)
  try {
    const outcome = await onEngine(invocation, { target: beside.connection.name }, (venue) =>
      work(venue, `select * from ${venue.engine.dialect.relation(staged.relation)}`),
    )
    return { ...fromRuntime(outcome), movement: movementOf(route.path, staged.outcome) }
  } finally {
    await staged.drop()
  }
}
