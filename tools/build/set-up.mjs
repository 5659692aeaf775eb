// Installs the workspace's dependencies if they are missing or older than the lock file. It can use nothing but Node itself.
import { spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('../..', import.meta.url))
const modified = (path) => statSync(`${root}/${path}`, { throwIfNoEntry: false })?.mtimeMs ?? 0

const hasTools = modified('node_modules/esbuild/package.json') > 0
if (!hasTools || modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  // `npm install --global <git URL>` runs this with its own destination in the environment.
  const { npm_config_global: _global, npm_config_prefix: _prefix, ...env } = process.env
  const command = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund'
  process.exitCode = spawnSync(command, { shell: true, cwd: root, env, stdio: ['ignore', 2, 2] }).status ?? 1
}
