import { mkdir, readdir, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

import { spoolFailure } from '../compute/failures.ts'
import { isAbandoned, ownedName, shortHash } from '../compute/processes.ts'

/**
 * A lock among this user's processes on this machine. Each contender leaves a claim and then looks for others, so two never both win.
 * A claim lapses with its process, where the lock-file libraries would make the rerun after a kill wait out a timeout.
 */
export async function tryMachineLock(key: string): Promise<(() => Promise<void>) | undefined> {
  const folder = join(tmpdir(), `dvt-locks-${process.getuid?.() ?? 'user'}`)
  const prefix = `${shortHash(key, 20)}.`
  const claim = prefix + ownedName()
  const withdraw = (name: string): Promise<void> => rm(join(folder, name), { force: true })
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 })
    await writeFile(join(folder, claim), '')
    const rivals = (await readdir(folder)).filter((name) => name.startsWith(prefix) && name !== claim)
    const lapsed = rivals.filter((name) => isAbandoned(name.slice(prefix.length)))
    await Promise.all(lapsed.map(withdraw))
    if (lapsed.length === rivals.length) return () => withdraw(claim)
    await withdraw(claim)
    return undefined
  } catch (error) {
    throw spoolFailure(error)
  }
}
