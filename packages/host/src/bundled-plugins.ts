import { existsSync, readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** The folder of each plugin that comes with dvt. The nearest `plugins` above this file is the build's, or else the workspace's. */
export function bundledPluginFolders(): string[] {
  for (let folder = dirname(fileURLToPath(import.meta.url)); folder !== dirname(folder); folder = dirname(folder)) {
    const plugins = join(folder, 'plugins')
    if (existsSync(join(plugins, 'adapter-duckdb'))) return readdirSync(plugins).map((name) => join(plugins, name))
  }
  return []
}
