import { DvtError, engineError, type EngineFailure } from '@dvt/adapter-sdk'

const failures: readonly (readonly [RegExp, EngineFailure])[] = [
  [/^(UnrecognizedClient|InvalidSignature|ExpiredToken|CredentialsProvider)/, 'authentication'],
  [/^Error: .*(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ETIMEDOUT)/, 'unreachable'],
  [/^\w*Error: .*(ECONNRESET|socket hang up)/, 'connection-lost'],
  [/^(TooManyRequests|Throttling|ICEBERG_COMMIT_ERROR)/, 'busy'],
  [/^(AccessDenied|PERMISSION_DENIED)|Insufficient Lake Formation/, 'permission'],
  [/^(TABLE|SCHEMA|CATALOG)_NOT_FOUND|EntityNotFound|(Table|Database) \S+ not found|Table not found/, 'missing-relation'],
  [/^COLUMN_NOT_FOUND/, 'missing-column'],
  [/^Query timeout/, 'timeout'],
]

/** From an error of the SDK, or the reason that Athena gives for a failed query. */
export function athenaError(error: unknown): DvtError {
  if (error instanceof DvtError) return error
  const message = String(error)
  return engineError(failures.find(([pattern]) => pattern.test(message))?.[1] ?? 'sql', message)
}
