import { randomBytes } from 'node:crypto'

import type { Connection, RelationName } from '@dvt/adapter-sdk'

import type { EngineHandle } from '../connections/index.ts'
import { newHelperName } from './helper-names.ts'
import { dropHelper } from './leftovers.ts'
import { tryLock } from './target-lock.ts'

interface Hold {
  readonly session: Connection
  readonly release: (() => Promise<void>) | undefined
}

/** Tables that outlive the call that made them. One lock on each connection, held to the end of the run, keeps sweeps off them. */
export class StagedTables {
  readonly #owner = randomBytes(5).toString('hex')
  readonly #holds = new Map<EngineHandle, Promise<Hold>>()
  readonly #tables = new Map<RelationName, EngineHandle>()

  async reserve(handle: EngineHandle, beside: RelationName): Promise<RelationName> {
    const hold = async (): Promise<Hold> => {
      const session = await handle.open()
      return { session, release: await tryLock(handle, session, this.#owner) }
    }
    const held = this.#holds.get(handle)?.catch(hold) ?? hold()
    this.#holds.set(handle, held)
    await held
    const relation = newHelperName(this.#owner, beside, 't', handle.adapter.dialect.names.fold)
    this.#tables.set(relation, handle)
    return relation
  }

  async drop(relation: RelationName): Promise<void> {
    const handle = this.#tables.get(relation)
    this.#tables.delete(relation)
    await Promise.allSettled([handle?.use('write', (session) => dropHelper(handle, session, relation))])
  }

  async close(): Promise<void> {
    for (const relation of this.#tables.keys()) await this.drop(relation)
    const letGo = async ({ session, release }: Hold): Promise<void> => {
      await Promise.allSettled([release?.()])
      await session.close()
    }
    await Promise.allSettled([...this.#holds.values()].map((hold) => hold.then(letGo)))
    this.#holds.clear()
  }
}
