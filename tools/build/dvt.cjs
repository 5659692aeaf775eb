#!/usr/bin/env node
// Each running DuckDB statement holds a libuv thread. The pool's size is fixed on first use, which loading an ES module already is.
process.env.UV_THREADPOOL_SIZE ??= String(Math.min(128, 16 + 2 * require('node:os').availableParallelism()))
require('node:module').enableCompileCache?.()
void import('./main.js').then(({ main }) => main(process.argv.slice(2)))
