import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { join, posix } from 'node:path'

import ignore from 'ignore'

import { fault, messageOf } from '../faults.ts'
import { readText } from './read-text.ts'

export interface FoundFile {
  readonly absolute: string
  /** Relative to the folder that was searched. Like the next, it always has `/`. */
  readonly path: string
  /** Relative to the package. */
  readonly packagePath: string
  readonly stem: string
}

export type FileFinder = (folders: readonly string[], extensions: readonly string[]) => FoundFile[]

/** Finds a package's files, in name order, without those in its .dbtignore. Each folder is listed once. */
export function fileFinder(root: string): FileFinder {
  const ignoreFile = join(root, '.dbtignore')
  const ignored = existsSync(ignoreFile)
    ? ignore({ ignorecase: false, allowRelativePaths: true }).add(readText(ignoreFile, '.dbtignore'))
    : undefined
  const listings = new Map<string, string[]>()

  return (folders, extensions) => {
    const found = new Map<string, FoundFile>()
    for (const folder of folders) {
      const base = join(root, folder)
      const listing = listings.get(folder) ?? (existsSync(base) ? listFolder(base, '', []) : [])
      listings.set(folder, listing)
      for (const path of listing) {
        const dot = path.lastIndexOf('.')
        if (dot < 0 || !extensions.includes(path.slice(dot).toLowerCase())) continue
        const packagePath = posix.join(folder, path)
        if (found.has(packagePath) || ignored?.ignores(packagePath)) continue
        found.set(packagePath, {
          absolute: `${base}/${path}`,
          path,
          packagePath,
          stem: path.slice(path.lastIndexOf('/') + 1, dot),
        })
      }
    }
    return [...found.values()]
  }
}

function listFolder(folder: string, prefix: string, ancestors: readonly string[]): string[] {
  try {
    const real = realpathSync.native(folder)
    if (ancestors.includes(real)) return []
    // Editors leave `.#name.sql`, `#name.sql` and `~name.sql` behind.
    const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !/^[.#~]/.test(name))
    return entries
      .sort((left, right) => (left.name < right.name ? -1 : 1))
      .flatMap((entry) => {
        const kind = entry.isSymbolicLink() ? statSync(join(folder, entry.name), { throwIfNoEntry: false }) : entry
        if (kind?.isDirectory()) return listFolder(join(folder, entry.name), `${prefix}${entry.name}/`, [...ancestors, real])
        return kind?.isFile() ? [prefix + entry.name] : []
      })
  } catch (error) {
    throw fault('unreadable-file', `A folder cannot be read: ${messageOf(error)}`, 'Check its path and permissions.', {
      file: folder,
    })
  }
}
