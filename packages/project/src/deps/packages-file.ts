import { existsSync } from 'node:fs'
import { join } from 'node:path'

import { asDict, asList, asText, asTexts, type Dict } from '../data.ts'
import { fault } from '../faults.ts'
import { lineOf, readYamlFile } from '../files/yaml.ts'
import { renderYaml } from '../settings/render-yaml.ts'
import type { YamlContext } from '../settings/yaml-context.ts'

/** `written` is the entry before rendering. Messages and the lock file use it, since the rendered one may hold a token. */
export type Requirement = { readonly written: Dict; readonly label: string } & (
  | { readonly kind: 'hub'; readonly name: string; readonly ranges: readonly string[]; readonly prerelease: boolean }
  | { readonly kind: 'git'; readonly url: string; readonly revision: string | null; readonly subdirectory: string | null }
  | { readonly kind: 'tarball'; readonly url: string }
  | { readonly kind: 'local'; readonly path: string }
)

export function declaredPackages(root: string): { file: string; entries: unknown[] } {
  const lists = ['packages.yml', 'dependencies.yml'].flatMap((file) => {
    const document = existsSync(join(root, file)) ? readYamlFile(join(root, file), file) : {}
    if (asList(document['projects']).length > 0) {
      throw fault(
        'unsupported',
        'Dependencies on other projects (`projects:`) are not supported.',
        'Install that project as a package, or declare its models as sources.',
        { file },
      )
    }
    const entries = document['packages'] ?? []
    if (!Array.isArray(entries))
      throw fault('packages-file', '`packages` must be a list.', 'Write each one as `- package: …`.', {
        file,
        line: lineOf(entries),
      })
    return entries.length > 0 ? [{ file, entries }] : []
  })
  if (lists.length > 1)
    throw fault('packages-file', 'Both packages.yml and dependencies.yml list packages.', 'Keep them in one file.', {
      file: 'dependencies.yml',
    })
  return lists[0] ?? { file: 'packages.yml', entries: [] }
}

export function toRequirement(entry: unknown, file: string, context: YamlContext): Requirement {
  const written = asDict(entry)
  const fields = asDict(renderYaml(written, context, file))
  const place = { file, line: lineOf(entry) }
  const key = ['package', 'git', 'tarball', 'local', 'private'].find((each) => typeof fields[each] === 'string')
  const value = asText(fields[key ?? '']) ?? ''
  const common = { written, label: asText(written[key ?? ''])?.replace(/\/\/[^/{]*@/, '//') ?? '' }
  switch (key) {
    case 'package': {
      const ranges = asTexts(fields['version'])
      if (/^\w[\w.-]*\/\w[\w.-]*$/.test(value) && ranges.length > 0)
        return { ...common, kind: 'hub', name: value, ranges, prerelease: fields['install_prerelease'] === true }
      throw fault(
        'packages-file',
        `The package "${common.label}" needs an owner/name and a \`version\`.`,
        'Write it like {package: dbt-labs/dbt_utils, version: 1.3.0}.',
        place,
      )
    }
    case 'git':
      return {
        ...common,
        kind: 'git',
        url: value,
        revision: asText(fields['revision']),
        subdirectory: asText(fields['subdirectory']),
      }
    case 'tarball':
      return { ...common, kind: 'tarball', url: value }
    case 'local':
      return { ...common, kind: 'local', path: value }
    case 'private':
      throw fault(
        'unsupported',
        '`private:` packages need dbt Cloud.',
        'Use `git:` with an SSH address, or with a token from a DBT_ENV_SECRET_ variable.',
        place,
      )
    default:
      throw fault(
        'packages-file',
        'A package has none of `package`, `git`, `tarball` and `local`.',
        'Give it one of them.',
        place,
      )
  }
}
