// Installs the workspace's dependencies if they are missing or differ from the lock file. It can use nothing but Node itself.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('../..', import.meta.url))
const packagesIn = (path) => (existsSync(`${root}/${path}`) ? JSON.parse(readFileSync(`${root}/${path}`, 'utf8')).packages : {})

const installed = packagesIn('node_modules/.package-lock.json')
const needed = Object.entries(packagesIn('package-lock.json')).filter(
  ([path, entry]) => path !== '' && !entry.optional && !entry.devOptional,
)
if (needed.some(([path, entry]) => !installed[path] || installed[path].version !== entry.version)) {
  // `npm install --global <git URL>` runs this with its own destination in the environment.
  const { npm_config_global: _global, npm_config_prefix: _prefix, ...env } = process.env
  const command = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund'
  process.exitCode = spawnSync(command, { shell: true, cwd: root, env, stdio: ['ignore', 2, 2] }).status ?? 1
}
