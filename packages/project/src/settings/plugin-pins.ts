import { resolve } from 'node:path'

import { asText, isDict } from '../data.ts'
import { fault } from '../faults.ts'
import { lineOf } from '../files/yaml.ts'
import type { PluginPin } from '../project.ts'
import { PROJECT_FILE } from './package-file.ts'

/** Reads `dvt.plugins`. A range is refused, since it would give two machines different adapters. */
export function pluginPins(given: unknown, root: string, block: unknown): PluginPin[] {
  if (given === undefined || given === null) return []
  const invalid = (message: string): Error =>
    fault('project-file', message, 'Write it like `plugins: {dvt-adapter-acme: 1.2.0}`, or give the path of a .tgz file.', {
      file: PROJECT_FILE,
      line: lineOf(given) ?? lineOf(block),
    })
  if (!isDict(given)) throw invalid('`dvt.plugins` must map package names to versions.')
  return Object.entries(given).map(([name, value]) => {
    const text = asText(value) ?? ''
    if (/\.(?:tgz|tar\.gz)$/.test(text)) return { name, tarball: resolve(root, text) }
    if (/^\d+\.\d+\.\d+(?:-[\w.-]+)?$/.test(text)) return { name, version: text }
    throw invalid(`In \`dvt.plugins\`, "${text}" is neither an exact version of ${name} nor a tarball.`)
  })
}
