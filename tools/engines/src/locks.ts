import { mkdir } from 'node:fs/promises'
import { dirname } from 'node:path'

import lockfile from 'proper-lockfile'

/** Test files run in parallel processes, and each may be the first to want a server. */
export async function whileLocked<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  await mkdir(dirname(path), { recursive: true })
  const release = await lockfile.lock(path, {
    realpath: false,
    stale: 60_000,
    retries: { retries: 4000, factor: 1, minTimeout: 300 },
  })
  try {
    return await work()
  } finally {
    await release()
  }
}
