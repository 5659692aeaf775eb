import { DvtError } from '@dvt/adapter-sdk'
import type { Location, Session, Venue } from '@dvt/runtime'

import type { Lease } from '../connections/index.ts'
import type { RouteInput } from '../router/index.ts'
import type { Invocation } from './invocation.ts'

export interface NativePlace {
  readonly target: string
  /** Those that are deferred are found, or copied, before `work` starts. */
  readonly inputs?: readonly RouteInput[]
  /** Default: the invocation's. */
  readonly signal?: AbortSignal
}

/** The session, with its connection named in its errors. What else fails while it is held, such as DuckDB, is not its fault. */
function naming(connection: string, session: Session): Session {
  const { catalog, transactions } = session
  const named =
    <Args extends unknown[], Result>(owner: object, call: (...args: Args) => Promise<Result>) =>
    (...args: Args): Promise<Result> =>
      call.apply(owner, args).catch((error: unknown) => {
        throw error instanceof DvtError ? error.at({ connection }) : error
      })
  return {
    query: named(session, session.query),
    catalog: {
      listRelations: named(catalog, catalog.listRelations),
      listSchemas: named(catalog, catalog.listSchemas),
      columns: named(catalog, catalog.columns),
      describe: catalog.describe && named(catalog, catalog.describe),
    },
    transactions: transactions && {
      begin: named(transactions, transactions.begin),
      commit: named(transactions, transactions.commit),
      rollback: named(transactions, transactions.rollback),
    },
  }
}

/** Runs `work` on one output, in its own dialect. A session is taken only if SQL is run, and is the same one throughout. */
export async function onEngine<Result>(
  invocation: Invocation,
  { target, inputs = [], signal = invocation.signal }: NativePlace,
  work: (venue: Venue) => Promise<Result>,
): Promise<Result> {
  const handle = await invocation.connections.engine(target)
  const locations = new Map<string, Location>()
  for (const { id } of inputs) {
    const relation = await invocation.deferred.get(id)?.on(handle)
    if (relation) locations.set(id, { ...relation, exact: true })
  }

  let changed = false
  let lease: Promise<Lease> | undefined
  const release = async (outcome: 'reuse' | 'discard'): Promise<void> => (await lease?.catch(() => undefined))?.release(outcome)
  try {
    const result = await work({
      connection: target,
      engine: handle.adapter,
      target: invocation.described(target)?.target ?? {},
      session: async () => naming(target, (await (lease ??= handle.acquire())).session),
      locate: (input) => locations.get(input.unique_id),
      sessionChanged: () => void (changed = true),
      signal,
    })
    await release(changed ? 'discard' : 'reuse')
    return result
  } catch (error) {
    await release('discard')
    throw error
  }
}
