import { existsSync, readdirSync } from 'node:fs'
import { join, relative, sep } from 'node:path'

import { asDict, own, type Dict } from '../data.ts'
import { declaredPackages } from '../deps/packages-file.ts'
import { fault } from '../faults.ts'
import type { PackageConfig, ProjectConfig } from '../project.ts'
import { packageConfig, PROJECT_FILE, readPackageFile } from './package-file.ts'
import type { YamlContext } from './yaml-context.ts'

export function installedPackages(config: ProjectConfig, context: YamlContext): Map<string, PackageConfig> {
  const packages = new Map<string, PackageConfig>([[config.name, config]])
  const folder = config.packagesInstallPath
  const roots = (existsSync(folder) ? readdirSync(folder).sort() : [])
    .filter((name) => !name.startsWith('.'))
    .map((name) => join(folder, name))
    .filter((root) => existsSync(join(root, PROJECT_FILE)))
  const declared = declaredPackages(config.root)
  if (declared.entries.length > roots.length) {
    const message = `${declared.file} lists ${declared.entries.length} package(s), and ${roots.length} are installed.`
    throw fault('not-installed', message, 'Run `dvt deps`.', { file: declared.file })
  }
  for (const root of roots) {
    const file = relative(config.root, join(root, PROJECT_FILE)).replaceAll(sep, '/')
    // A package's stray keys are not the user's to correct, so its warnings are dropped.
    const installed = packageConfig(root, file, readPackageFile(root, file), context, [])
    const earlier = packages.get(installed.name)
    if (earlier)
      throw fault(
        'duplicate',
        `The name "${installed.name}" is also taken by ${earlier.file}.`,
        'Remove one of the two packages.',
        { file },
      )
    packages.set(installed.name, installed)
  }
  return packages
}

/** Later ones win: the package's own vars, the root project's, the root project's for that package, `--vars`. */
export function packageVars(
  name: string,
  packages: ReadonlyMap<string, PackageConfig>,
  root: PackageConfig,
  commandLine: Dict,
): Dict {
  const scoped = (config: PackageConfig | undefined): Dict => {
    const vars = asDict(config?.settings['vars'])
    return { ...vars, ...asDict(own(vars, name)) }
  }
  return { ...scoped(packages.get(name)), ...scoped(root), ...commandLine }
}
