import { DvtError, type EngineFailure, engineError } from '@dvt/adapter-sdk'

const failures: readonly (readonly [RegExp, EngineFailure])[] = [
  [/Unknown (?:table|database|catalog)|Table .* (?:is not found|does not exist)/i, 'missing-relation'],
  [/Column '.*' cannot be resolved/i, 'missing-column'],
  [/Access denied/i, 'permission'],
  [/reached its timeout|exceeded time limit/i, 'timeout'],
  [/too many (?:versions|tablet versions)|running txns|query queue/i, 'busy'],
]

/** StarRocks reports most faults under MySQL's number for a syntax error, so its words tell them apart. */
export function sorted(error: unknown): unknown {
  if (!(error instanceof DvtError) || error.code !== 'DVT401') return error
  const failure = failures.find(([pattern]) => pattern.test(error.message))?.[1]
  return failure ? engineError(failure, error.message, { cause: error.cause }) : error
}
