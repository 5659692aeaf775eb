import { asDict, asList, asText, asTexts, type Dict } from '../data.ts'
import { fault } from '../faults.ts'
import { DBT_VERSION } from '../manifest/manifest.ts'
import { satisfiesAll } from '../settings/versions.ts'
import { download } from './download.ts'

export interface Release {
  readonly version: string
  readonly tarball: string
  readonly packages: readonly unknown[]
  readonly requiredDbt: readonly string[]
}

export interface Demand {
  readonly ranges: readonly string[]
  readonly prerelease: boolean
  /** Who asks, for messages. */
  readonly by: string
}

/** A package's releases, newest first. */
export async function hubReleases(name: string, env: Readonly<Record<string, string | undefined>>): Promise<Release[]> {
  const hub = (env['DBT_PACKAGE_HUB_URL'] || 'https://hub.getdbt.com').replace(/\/$/, '')
  const bytes = await download(`${hub}/api/v1/${name}.json`, name)
  if (!bytes) throw fault('download', `The package hub has no package "${name}".`, 'Check its owner and name.')
  let index: Dict
  try {
    index = asDict(JSON.parse(bytes.toString()))
  } catch {
    throw fault(
      'download',
      `The package hub's answer for "${name}" is not JSON.`,
      'Check DBT_PACKAGE_HUB_URL, and any proxy in between.',
    )
  }
  const { default: semver } = await import('semver')
  return Object.entries(asDict(index['versions']))
    .filter(([version]) => semver.valid(version, { loose: true }) !== null)
    .sort(([left], [right]) => semver.rcompare(left, right, { loose: true }))
    .map(([version, release]) => ({
      version,
      tarball: asText(asDict(asDict(release)['downloads'])['tarball']) ?? '',
      packages: asList(asDict(release)['packages']),
      requiredDbt: asTexts(asDict(release)['require_dbt_version']).flatMap((range) => range.split(',')),
    }))
}

/** The newest release that meets every demand, preferring one that allows dvt's dbt version. */
export async function chooseRelease(name: string, releases: readonly Release[], demands: readonly Demand[]): Promise<Release> {
  const ranges = demands.flatMap((demand) => demand.ranges)
  const allows = await satisfiesAll(ranges, { file: 'packages.yml' })
  const isPrerelease = (version: string): boolean => /\d-?[a-z]|-/i.test(version.replace(/\+.*/, ''))
  const prereleases = demands.some((demand) => demand.prerelease) || ranges.some(isPrerelease)
  const candidates = releases.filter(({ version }) => allows(version) && (prereleases || !isPrerelease(version)))
  for (const release of candidates) if ((await satisfiesAll(release.requiredDbt, {}))(DBT_VERSION)) return release
  if (candidates[0]) return candidates[0]
  const wanted = demands.map(({ by, ranges: own }) => `${by} wants ${own.join(', ')}`).join('; ')
  throw fault(
    'version-conflict',
    `No release of ${name} fits: ${wanted}.`,
    `Widen a range. Its latest releases are ${releases
      .slice(0, 5)
      .map(({ version }) => version)
      .join(', ')}.`,
  )
}
