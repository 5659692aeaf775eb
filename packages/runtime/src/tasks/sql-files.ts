import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'

import type { ManifestNode } from '@dvt/project'

import type { RunState } from '../context/run-state.ts'

/** Where dbt puts it: under the node's own file, which is a folder for the nodes of a YAML file. */
export function writeSql({ project, options }: RunState, node: ManifestNode, folder: 'compiled' | 'run', sql: string): void {
  const own = path.basename(node.path) === path.basename(node.original_file_path)
  const inside = (own ? node.original_file_path : `${node.original_file_path}/${node.path}`).replace(
    /(^|[/\\])\.\.(?=[/\\])/g,
    '$1_',
  )
  const file = path.join(project.config.targetPath, folder, node.package_name, inside)
  const text = options.redact?.(sql) ?? sql
  try {
    writeFileSync(file, text)
  } catch {
    mkdirSync(path.dirname(file), { recursive: true })
    writeFileSync(file, text)
  }
  node[folder === 'run' ? 'build_path' : 'compiled_path'] = path.relative(project.config.root, file)
}
