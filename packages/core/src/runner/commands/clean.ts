import { existsSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'

import { DvtError } from '@dvt/adapter-sdk'

import type { Opening } from '../opening.ts'

function holds(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way.split(/[\\/]/)[0] !== '..' && !isAbsolute(way)
}

/** Deletes the `clean-targets`, and resolves to those that existed. If any is unsafe to delete, none is. */
export async function clean({ config, emit }: Opening): Promise<string[]> {
  const root = realpathSync(config.root)
  const sources = Object.values(config.paths).flatMap((paths) => paths.map((path) => resolve(root, path)))
  const present = config.cleanTargets.map((target) => resolve(root, target)).filter((path) => existsSync(path))
  // A link is removed, not followed, so only the folders on the way to it are resolved.
  const targets = present.map((path) => join(realpathSync(dirname(path)), basename(path)))
  for (const target of targets) {
    const isSource = target === root || sources.some((source) => holds(target, source))
    if (holds(root, target) && !isSource) continue
    throw new DvtError({
      code: 'DVT503',
      message: `The clean target ${target} ${isSource ? "holds the project's own files" : 'is outside the project'}, so nothing was deleted.`,
      fix: 'Remove it from clean-targets.',
      place: { file: 'dbt_project.yml' },
    })
  }
  for (const target of targets) {
    await rm(target, { recursive: true, force: true })
    emit({ kind: 'log', level: 'info', message: `Cleaned ${relative(root, target)}` })
  }
  return targets
}
