import { setTimeout } from 'node:timers/promises'

import { type Connection, engineError, type RelationName } from '@dvt/adapter-sdk'

import { stopIfCancelled } from '../compute/failures.ts'
import type { ConnectionHandle } from '../connections/index.ts'
import type { Job } from '../lane/job.ts'
import { ownerOf, shownName } from './helper-names.ts'
import { tryMachineLock } from './machine-lock.ts'

const patienceMinutes = 60

export interface Lockable {
  readonly handle: ConnectionHandle
  /** The lock lasts as long as this session, so a load that has lost its lock cannot publish. Storage has none. */
  readonly session?: Connection
  readonly relation: RelationName
}

/** The engine's own lock if it has one, else this machine's. */
export function tryLock(
  handle: ConnectionHandle,
  session: Connection | undefined,
  owner: string,
): Promise<(() => Promise<void>) | undefined> {
  return session?.tryLock ? session.tryLock(`dvt_${owner}`) : tryMachineLock(`${handle.address}\n${owner}`)
}

/** Held from reading the watermark to publishing, so that a run that read earlier never publishes later. */
export async function withTargetLock<T>(
  target: Lockable,
  { signal, emit }: Pick<Job, 'signal' | 'emit'>,
  work: () => Promise<T>,
): Promise<T> {
  const { handle, session } = target
  const relation = shownName(target.relation)
  const started = Date.now()
  for (let attempt = 0; ; attempt++) {
    stopIfCancelled(signal)
    const release = await tryLock(handle, session, ownerOf(target.relation))
    if (release) return work().finally(() => release().catch(() => undefined))
    if (attempt === 0) emit({ kind: 'waiting', connection: handle.name, relation })
    if (Date.now() - started > patienceMinutes * 60_000) {
      const message = `Another run has been building ${relation} for over ${patienceMinutes} minutes.`
      throw engineError('busy', message, { transient: false }).at({ connection: handle.name })
    }
    await setTimeout(Math.min(50 * 2 ** attempt, 2000) * (0.5 + Math.random()), undefined, { signal }).catch(() => undefined)
  }
}
