// Bundles the CLI and the plugins into dist/, or into the folder given by --out. It must be inside the checkout to find the drivers.
import { chmodSync, copyFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'

import { build } from 'esbuild'

import { pageBundles } from './page-bundles.mjs'
import { builtManifest, readPackage, workspacePlugins } from './plugins.mjs'
import { startUp } from './start-up.mjs'

const root = fileURLToPath(new URL('../..', import.meta.url))
const out = resolve(parseArgs({ options: { out: { type: 'string' } } }).values.out ?? join(root, 'dist'))
const plugins = workspacePlugins(root)

const pluginEntries = plugins.flatMap(({ name, folder, manifest }) =>
  Object.entries(manifest.dvt.adapters).map(([type, file]) => ({ in: join(folder, file), out: `plugins/${name}/${type}` })),
)

rmSync(out, { recursive: true, force: true })
// One build, so that the CLI and these plugins share one copy of the SDK.
await build({
  absWorkingDir: root,
  entryPoints: [
    { in: 'packages/cli/src/main.ts', out: 'main' },
    { in: 'packages/host/src/index.ts', out: 'index' },
    ...pluginEntries,
  ],
  outdir: out,
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  external: [readPackage(root).dependencies, ...plugins.map((plugin) => plugin.drivers)].flatMap(Object.keys),
  // Bundled CommonJS still calls `require` for Node's own modules.
  banner: { js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);" },
  plugins: [pageBundles, startUp],
  logLevel: 'warning',
})

for (const plugin of plugins) {
  writeFileSync(join(out, 'plugins', plugin.name, 'package.json'), JSON.stringify(builtManifest(plugin), null, 2))
}
copyFileSync(join(root, 'tools/build/dvt.cjs'), join(out, 'dvt.cjs'))
chmodSync(join(out, 'dvt.cjs'), 0o755)
