// Bundles the CLI and the plugins into dist/, or into the folder given by --out. It must be inside the checkout to find the drivers.
// --distributable adds what dvt needs outside the checkout: the plugins' tarballs and catalog, the SDK, and types.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'

import { bundle, root } from './bundle.mjs'
import { pageBundles } from './page-bundles.mjs'
import { builtManifest, entriesOf, readPackage, workspacePlugins } from './plugins.mjs'
import { startUp } from './start-up.mjs'

const { values } = parseArgs({ options: { out: { type: 'string' }, distributable: { type: 'boolean' } } })
const out = resolve(values.out ?? join(root, 'dist'))
const plugins = workspacePlugins(root)

rmSync(out, { recursive: true, force: true })
// One build, so that the CLI and these plugins share one copy of the SDK.
await bundle({
  entryPoints: [
    { in: 'packages/cli/src/main.ts', out: 'main' },
    { in: 'packages/host/src/api.ts', out: 'index' },
    ...plugins.flatMap((plugin) => entriesOf(plugin, `plugins/${plugin.name}/`)),
  ],
  outdir: out,
  external: [readPackage(root).dependencies, ...plugins.map((plugin) => plugin.drivers)].flatMap(Object.keys),
  plugins: [pageBundles, startUp],
})

for (const plugin of plugins) {
  writeFileSync(join(out, 'plugins', plugin.name, 'package.json'), JSON.stringify(builtManifest(plugin), null, 2))
}
const launcher = readFileSync(join(root, 'tools/build/dvt.cjs'), 'utf8').replace('{version}', readPackage(root).version)
writeFileSync(join(out, 'dvt.cjs'), launcher, { mode: 0o755 })

if (values.distributable) await (await import('./distributable.mjs')).addDistributable(out, plugins)
