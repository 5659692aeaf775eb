import {
  type ConnectContext,
  type Connection,
  engineError,
  type EngineFailure,
  informationSchemaCatalog,
  type Row,
} from '@dvt/adapter-sdk'

import { dialect } from './dialect.ts'
import type { Profile } from './profile.ts'
import { columnType } from './types.ts'

// Prefer the engine's error codes to its words, where it has them.
const failures: readonly (readonly [RegExp, EngineFailure])[] = [
  [/Table .* does not exist/, 'missing-relation'],
  [/Referenced column/, 'missing-column'],
  [/INTERRUPT Error/i, 'cancelled'],
]

function fail(cause: unknown, otherwise: EngineFailure = 'sql'): never {
  const message = cause instanceof Error ? cause.message : String(cause)
  throw engineError(failures.find(([pattern]) => pattern.test(message))?.[1] ?? otherwise, message, { cause })
}

export async function connect(profile: Profile, context: ConnectContext): Promise<Connection> {
  // The driver is imported only here, so that parsing a project does not load it.
  const { openSession } = await import('./driver.ts')
  const session = await openSession(profile, context).catch((error: unknown) => fail(error, 'unreachable'))

  const query: Connection['query'] = async (sql, { maxRows } = {}) => {
    const { columns, rowsAffected, rows } = await session.send(sql).catch(fail)
    const typed = columns.map(({ name, nativeType }) => ({ name, ...columnType(nativeType) }))
    return { columns: typed, rows: rows.slice(0, maxRows), rowsAffected }
  }

  async function* stream(sql: string): AsyncIterable<Row[]> {
    try {
      yield* session.stream(sql)
    } catch (error) {
      fail(error)
    }
  }

  const run = (sql: string) => async () => void (await query(sql))
  return {
    query,
    read: ({ sql }) => ({ kind: 'rows', batches: stream(sql) }),
    catalog: informationSchemaCatalog({ dialect, query, column: ({ dataType }) => columnType(dataType) }),
    transactions: { begin: run('BEGIN'), commit: run('COMMIT'), rollback: run('ROLLBACK') },
    cancel: async () => session.cancel(),
    close: async () => session.close(),
  }
}
