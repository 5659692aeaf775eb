import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'

import type { ManifestNode, ProjectConfig } from '@dvt/project'

/** The SQL under target/compiled and target/run. */
export class SqlFiles {
  private readonly targetPath: string
  private readonly shownPath: string
  private readonly redact: (text: string) => string
  private readonly folders = new Set<string>()

  constructor({ root, targetPath }: ProjectConfig, redact = (text: string): string => text) {
    this.targetPath = targetPath
    this.shownPath = path.relative(root, targetPath)
    this.redact = redact
  }

  /** Where dbt puts it: under the node's own file, which is a folder for the nodes of a YAML file. */
  write(node: ManifestNode, kind: 'compiled' | 'run', sql: string): void {
    const own = path.basename(node.path) === path.basename(node.original_file_path)
    const name = own ? node.original_file_path : `${node.original_file_path}/${node.path}`
    const inside = `${kind}/${node.package_name}/${name.replace(/(^|[/\\])\.\.(?=[/\\])/g, '$1_')}`
    const file = `${this.targetPath}/${inside}`
    const folder = path.dirname(file)
    if (!this.folders.has(folder)) mkdirSync(folder, { recursive: true })
    this.folders.add(folder)
    const text = this.redact(sql)
    // Most are as the last run left them, and overwriting a file costs many times more than reading it.
    if (!existsSync(file) || readFileSync(file, 'utf8') !== text) writeFileSync(file, text)
    node[kind === 'run' ? 'build_path' : 'compiled_path'] = `${this.shownPath}/${inside}`
  }
}
