import type { Job } from '../lane/job.ts'
import type { Build } from '../lane/requests.ts'
import type { Destination } from './destination.ts'
import { engineDestination } from './engine-destination.ts'
import { findExisting } from './existing.ts'
import { helperNames, ownerOf } from './helper-names.ts'
import { withTargetLock, withTargetSession } from './target-lock.ts'

export async function withDestination<T>(build: Build, job: Job, work: (destination: Destination) => Promise<T>): Promise<T> {
  const { connection: handle, relation } = build.target
  switch (handle.kind) {
    case 'engine': {
      const owner = ownerOf(relation)
      const helpers = helperNames(owner, relation, handle.adapter.dialect.names.fold)
      if (job.mode === 'plan')
        return handle.use('read', async (session) => work(await engineDestination({ handle, session, build, helpers }, job)))
      return job.run.leftovers.tidyAfter(handle, helpers, () =>
        withTargetSession(handle, relation, async (session) => {
          await job.run.leftovers.sweep(handle, session, relation, job.emit)
          return withTargetLock({ handle, session, relation }, job, async () => {
            await job.run.leftovers.sweepOwn(handle, session, relation, job.emit)
            return work(await engineDestination({ handle, session, build, helpers }, job))
          })
        }),
      )
    }
    case 'storage':
      return (await import('../formats/file-destination.ts')).withFileDestination(build, handle, job, work)
  }
}

export async function hasTable(build: Build): Promise<boolean> {
  const { connection: handle, relation } = build.target
  switch (handle.kind) {
    case 'engine': {
      const existing = await handle.use('read', (session) => findExisting(relation, handle.adapter.dialect.names, session))
      return existing?.relation.kind === 'table'
    }
    case 'storage':
      return (await import('../formats/file-destination.ts')).hasFiles(build, handle)
  }
}
