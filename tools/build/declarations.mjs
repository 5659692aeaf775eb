import { execFile } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { promisify } from 'node:util'

import { root } from './bundle.mjs'
import { readPackage } from './plugins.mjs'

const entries = ['adapter-sdk/src/index', 'adapter-tests/src/index', 'host/src/api']

/** Has tsc write the declarations behind dvt's public entry points. Resolves to their folder, which is laid out like packages/. */
export async function emitDeclarations(scratch) {
  const outDir = join(scratch, 'declarations')
  const rootDir = join(root, 'packages')
  // tsc emits nothing for what it finds through node_modules.
  const paths = Object.fromEntries(
    readdirSync(rootDir).flatMap((name) =>
      Object.entries(readPackage(join(rootDir, name)).exports).map(([subpath, file]) => [
        posix.join('@dvt', name, subpath),
        [join(rootDir, name, file)],
      ]),
    ),
  )
  const config = {
    extends: join(root, 'tsconfig.base.json'),
    // Checking is `npm run typecheck`'s job.
    compilerOptions: { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, rootDir, outDir, paths },
    files: entries.map((entry) => join(rootDir, `${entry}.ts`)),
  }
  writeFileSync(join(scratch, 'tsconfig.json'), JSON.stringify(config))
  const tsc = join(root, 'node_modules/typescript', readPackage(join(root, 'node_modules/typescript')).bin.tsc)
  await promisify(execFile)(process.execPath, [tsc, '--project', scratch])
  return outDir
}

/** The module, without its extension, that an import names. Undefined for a package from outside the workspace. */
function moduleOf(specifier, importer) {
  if (specifier.startsWith('.')) return posix.join(importer, '..', specifier).replace(/\.ts$/, '')
  const [, name, subpath] = /^@dvt\/([^/]+)(.*)/.exec(specifier) ?? []
  return name && posix.join(name, readPackage(join(root, 'packages', name)).exports[`.${subpath}`]).replace(/\.ts$/, '')
}

/** Copies the declarations that `entry` reaches. Imports of workspace packages become relative, apart from those in `external`. */
export function copyDeclarations(declarations, entry, to, external = []) {
  const modules = new Set([entry])
  for (const module of modules) {
    const text = readFileSync(join(declarations, `${module}.d.ts`), 'utf8')
    const rewritten = text.replaceAll(/(?<=\bfrom ['"]|\bimport\(['"])[\w@./-]+(?=['"][;)])/g, (specifier) => {
      const imported = external.includes(specifier) ? undefined : moduleOf(specifier, module)
      if (imported === undefined) return specifier
      modules.add(imported)
      return `./${posix.relative(posix.dirname(module), imported)}.js`
    })
    mkdirSync(dirname(join(to, module)), { recursive: true })
    writeFileSync(join(to, `${module}.d.ts`), rewritten)
  }
}
