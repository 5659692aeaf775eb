import { createRequire } from 'node:module'

const duckdbApi = '@duckdb/node-api'

/** Trims what every command has to load. */
export const startUp = {
  name: 'start-up',
  setup(build) {
    // `z.locales` would bring in every language's messages. zod imports English by itself.
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: 'export {}' }))

    // DuckDB's JavaScript half is over a hundred CommonJS files, so it is bundled; its native half is not. A bundled CommonJS
    // module has no named exports under `import()`, so they are spelled out.
    build.onResolve({ filter: /^@duckdb\/node-api$/ }, () => ({ path: duckdbApi, namespace: 'named-exports' }))
    build.onLoad({ filter: /./, namespace: 'named-exports' }, () => {
      const require = createRequire(import.meta.url)
      const names = Object.keys(require(duckdbApi)).filter((name) => name !== 'default')
      const contents = `export const { ${names.join(', ')} } = require(${JSON.stringify(require.resolve(duckdbApi))})`
      return { contents, resolveDir: build.initialOptions.absWorkingDir }
    })
  },
}
