import { join } from 'node:path'

import { build } from 'esbuild'

/** An esbuild plugin: `page:main.ts` is the text of page/main.ts, beside the importer, bundled for the browser. */
export const pageBundles = {
  name: 'page-bundles',
  setup(bundler) {
    bundler.onResolve({ filter: /^page:/ }, ({ path, resolveDir }) => ({
      path: path.slice('page:'.length),
      namespace: 'page',
      pluginData: join(resolveDir, 'page'),
    }))
    bundler.onLoad({ filter: /./, namespace: 'page' }, async ({ path, pluginData }) => {
      const { outputFiles } = await build({ entryPoints: [join(pluginData, path)], bundle: true, minify: true, write: false })
      return { contents: outputFiles[0].text, loader: 'text' }
    })
  },
}
