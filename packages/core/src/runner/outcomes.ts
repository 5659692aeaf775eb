import type { Outcome as RuntimeOutcome } from '@dvt/runtime'

import type { NodeOutcome } from '../lane/index.ts'
import type { Path } from '../router/index.ts'
import { problemOf } from './problems.ts'
import type { Movement, Outcome } from './results.ts'

export function fromRuntime({ status, message, failures, adapterResponse, batches }: RuntimeOutcome): Outcome {
  const rows = adapterResponse['rows_affected']
  return {
    status,
    message: message ?? undefined,
    failures: failures ?? undefined,
    rowsAffected: typeof rows === 'number' && rows >= 0 ? rows : undefined,
    adapterResponse,
    batches: batches && { successful: batches.successful, failed: batches.failed },
    problems: batches?.errors.map((error) => problemOf(error)),
  }
}

export function movementOf(path: Path, loaded?: NodeOutcome): Movement {
  const extractions = loaded?.extractions.map(({ connection, relation, sql, rows }) => ({ connection, relation, sql, rows }))
  return { path: loaded?.wholeQuery ? 'whole_query' : path, route: loaded?.route ?? null, extractions: extractions ?? [] }
}

export function fromLane(path: Path, loaded: NodeOutcome): Outcome {
  const code = loaded.action.toUpperCase()
  const message = `${code} ${loaded.rows}`
  return {
    status: 'success',
    message,
    rowsAffected: loaded.rows,
    adapterResponse: { _message: message, code, rows_affected: loaded.rows },
    movement: movementOf(path, loaded),
  }
}
