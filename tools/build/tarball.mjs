import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

import { create } from 'tar'

export function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((path) => path.replaceAll('\\', '/'))
  return paths.filter((path) => statSync(join(folder, path)).isFile()).toSorted((a, b) => (a < b ? -1 : 1))
}

/** Packs a folder as npm does. The same files give the same bytes, so a plugin that a new dvt leaves unchanged stays installed. */
export function writeTarball(folder, manifest, file) {
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest, null, 2))
  mkdirSync(dirname(file), { recursive: true })
  create({ file, sync: true, cwd: folder, prefix: 'package', gzip: true, portable: true, noMtime: true }, filesIn(folder))
}
