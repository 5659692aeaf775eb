import { mkdir, readdir, rm, stat, utimes, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

import { spoolFailure } from '../compute/failures.ts'
import { isAbandoned, ownedName, shortHash } from '../compute/processes.ts'

/** A process id can be reused, as in a restarted container, so a claim must also be renewed. */
const renewEveryMs = 5000
const lapsesAfterMs = 120_000

/**
 * A lock among this user's processes on this machine. Each contender leaves a claim and then looks for others, so two never both win.
 * A claim lapses with its process, where the lock-file libraries would make the rerun after a kill wait out a timeout.
 */
export async function tryMachineLock(key: string): Promise<(() => Promise<void>) | undefined> {
  const folder = join(tmpdir(), `dvt-locks-${process.getuid?.() ?? 'user'}`)
  const prefix = `${shortHash(key, 20)}.`
  const claim = prefix + ownedName()
  const withdraw = (name: string): Promise<void> => rm(join(folder, name), { force: true })
  const stands = async (name: string): Promise<boolean> => {
    const renewed = (await stat(join(folder, name)).catch(() => undefined))?.mtimeMs ?? 0
    if (Date.now() - renewed < lapsesAfterMs && !isAbandoned(name.slice(prefix.length))) return true
    await withdraw(name)
    return false
  }
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 })
    await writeFile(join(folder, claim), '')
    const rivals = (await readdir(folder)).filter((name) => name.startsWith(prefix) && name !== claim)
    const standing = await Promise.all(rivals.map(stands))
    if (standing.includes(true)) return await withdraw(claim).then(() => undefined)
    const renew = (): void => void utimes(join(folder, claim), new Date(), new Date()).catch(() => undefined)
    const renewal = setInterval(renew, renewEveryMs).unref()
    return () => {
      clearInterval(renewal)
      return withdraw(claim)
    }
  } catch (error) {
    throw spoolFailure(error)
  }
}
