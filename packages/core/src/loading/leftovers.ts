import type { Connection, RelationInfo, RelationName } from '@dvt/adapter-sdk'

import type { EngineHandle } from '../connections/index.ts'
import type { Emit } from '../lane/events.ts'
import { helperOrigin, type Helpers, ownerOf, shownName } from './helper-names.ts'
import { tryLock } from './target-lock.ts'

/** Without a lock on the engine, a table made on another machine is known to be abandoned only by its age. */
const abandonedAfterMs = 48 * 3_600_000

export async function dropHelper(handle: EngineHandle, session: Connection, table: RelationName, emit?: Emit): Promise<void> {
  const sql = handle.adapter.dialect.publisher.dropStaging(table)
  emit?.({ kind: 'statement', connection: handle.name, sql })
  await session.query(sql)
}

/** Drops the staging tables that failed loads and killed runs leave behind. Failing to do so never fails a node. */
export class Leftovers {
  /** For each schema, what it held when this run first wrote to it. */
  readonly #listings = new Map<string, Promise<RelationInfo[]>>()
  readonly #made = new WeakSet<Helpers>()

  /** Once per schema, drops the tables whose owner's lock is free. */
  sweep(handle: EngineHandle, session: Connection, { database, schema }: RelationName, emit: Emit): Promise<RelationInfo[]> {
    const key = JSON.stringify([handle.name, database, schema])
    const sweep = async (): Promise<RelationInfo[]> => {
      const kept: RelationInfo[] = []
      for (const table of schema === undefined ? [] : await session.catalog.listRelations({ database, schema })) {
        const owner = helperOrigin(table.identifier)?.owner
        const release = owner === undefined ? undefined : await tryLock(handle, session, owner)
        if (release) await dropAbandoned(handle, session, table, emit).finally(release)
        else kept.push(table)
      }
      return kept
    }
    const listing = this.#listings.get(key)?.catch(sweep) ?? sweep()
    this.#listings.set(key, listing)
    return listing
  }

  /** Under the target's lock. A killed run's session may have held that lock for a moment longer than the first sweep waited. */
  async sweepOwn(handle: EngineHandle, session: Connection, target: RelationName, emit: Emit): Promise<void> {
    const tables = await this.sweep(handle, session, target, emit)
    const owner = ownerOf(target)
    for (const table of tables)
      if (helperOrigin(table.identifier)?.owner === owner) await dropAbandoned(handle, session, table, emit)
  }

  /** Says that tables may now exist under these names. */
  making(helpers: Helpers): void {
    this.#made.add(helpers)
  }

  /** If `work` fails, its session may be broken, so another drops what it made. */
  async tidyAfter<T>(handle: EngineHandle, helpers: Helpers, work: () => Promise<T>): Promise<T> {
    try {
      return await work()
    } catch (error) {
      const tidy = async (session: Connection): Promise<void> => {
        for (const table of [helpers.staging, helpers.spare]) await dropHelper(handle, session, table)
      }
      if (this.#made.has(helpers)) await Promise.allSettled([handle.use('write', tidy)])
      throw error
    }
  }
}

async function dropAbandoned(handle: EngineHandle, session: Connection, table: RelationInfo, emit: Emit): Promise<void> {
  const origin = helperOrigin(table.identifier)
  if (!origin || !(session.tryLock || origin.thisMachine || Date.now() - origin.madeAt > abandonedAfterMs)) return
  const [dropped] = await Promise.allSettled([dropHelper(handle, session, table, emit)])
  if (dropped.status === 'fulfilled')
    emit({ kind: 'note', message: `Dropped ${shownName(table)}, which an interrupted run left behind.` })
}
