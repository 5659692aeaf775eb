import { mkdir, readdir, rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'

import { spoolFailure } from './failures.ts'
import { isAbandoned, ownedName } from './processes.ts'

export async function removePath(path: string): Promise<void> {
  await Promise.allSettled([rm(path, { recursive: true, force: true })])
}

/** Makes the folder for one run's spool and spill files, which only its user can read, and removes those of killed runs. */
export async function makeRunFolder(workDir: string): Promise<string> {
  const parent = resolve(workDir, 'tmp')
  const folder = join(parent, ownedName())
  try {
    await mkdir(parent, { recursive: true })
    const abandoned = (await readdir(parent)).filter(isAbandoned)
    await Promise.all(abandoned.map((name) => removePath(join(parent, name))))
    await mkdir(folder, { mode: 0o700 })
  } catch (error) {
    throw spoolFailure(error)
  }
  return folder
}
