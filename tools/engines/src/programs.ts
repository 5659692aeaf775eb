import { existsSync } from 'node:fs'
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

import { runCommand, succeeds } from './commands.ts'
import { isRoot, programsFolder } from './folders.ts'
import { whileLocked } from './locks.ts'

export interface ProgramSource {
  readonly kind: 'conda' | 'debian' | 'npm'
  readonly packages: readonly string[]
}

/** There is no way to get a server on this machine. Its tests are skipped, with this reason. */
export class Unavailable extends Error {}

const installers = { conda: 'micromamba', debian: 'apt-get', npm: 'npm' } as const

/** Installs the programs in a folder of their own, once, and resolves to that folder. Nothing is installed on the system. */
export function installPrograms(name: string, sources: readonly ProgramSource[]): Promise<string> {
  const folder = join(programsFolder, name)
  const marker = join(folder, '.installed')
  return whileLocked(folder, async () => {
    if (existsSync(marker)) return folder
    const reasons: string[] = []
    for (const source of sources) {
      if (!(await succeeds({ file: installers[source.kind], args: ['--version'] }))) {
        reasons.push(`${installers[source.kind]} is not installed`)
        continue
      }
      try {
        await rm(folder, { recursive: true, force: true })
        await install(source, folder)
        await writeFile(marker, JSON.stringify(source))
        return folder
      } catch (error) {
        reasons.push(`${installers[source.kind]} failed (${String(error).trim().split('\n').at(-1)})`)
      }
    }
    throw new Unavailable(reasons.join(', '))
  })
}

async function install({ kind, packages }: ProgramSource, folder: string): Promise<void> {
  switch (kind) {
    case 'conda':
      await runCommand({
        file: 'micromamba',
        args: ['create', '-y', '-p', folder, '--override-channels', '-c', 'conda-forge', ...packages],
      })
      return
    case 'npm':
      await mkdir(folder, { recursive: true })
      await runCommand({
        file: 'npm',
        args: ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...packages],
      })
      return
    case 'debian':
      return unpackDebian(packages, folder)
  }
}

async function unpackDebian(packages: readonly string[], folder: string): Promise<void> {
  const downloads = join(folder, 'downloads')
  await mkdir(downloads, { recursive: true })
  // A new container has no package lists.
  if (isRoot) await succeeds({ file: 'apt-get', args: ['update'] })
  await runCommand({ file: 'apt-get', args: ['download', ...packages], cwd: downloads })
  for (const file of await readdir(downloads)) await runCommand({ file: 'dpkg', args: ['-x', join(downloads, file), folder] })
  await rm(downloads, { recursive: true })
}
