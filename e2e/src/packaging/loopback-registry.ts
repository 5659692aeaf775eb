import { execSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'

interface Release {
  readonly name: string
  readonly version: string
  readonly integrity?: string
}

export interface LoopbackRegistry {
  readonly url: string
  /** The package behind every request so far. */
  readonly requested: readonly string[]
  publish(manifest: Release, tarball: string): void
  close(): Promise<void>
}

function lockedReleases(): Release[] {
  const lock: { packages: Record<string, Omit<Release, 'name'> & { name?: string }> } = JSON.parse(
    readFileSync(new URL('../../../package-lock.json', import.meta.url), 'utf8'),
  )
  return Object.entries(lock.packages).flatMap(([path, entry]) =>
    entry.integrity ? { ...entry, name: entry.name ?? path.split('node_modules/').at(-1) ?? '' } : [],
  )
}

/**
 * An npm registry that has what the lock file has, and what a test publishes. npm finds the lock file's tarballs in its cache by
 * their hashes; for any that it lacks, it is sent on to the machine's own registry.
 */
export async function startRegistry(): Promise<LoopbackRegistry> {
  const upstream = execSync('npm config get registry --workspaces=false', { encoding: 'utf8' }).trim().replace(/\/$/, '')
  const releases = lockedReleases()
  const published = new Map<string, Buffer>()
  const requested: string[] = []
  const tarballPath = ({ name, version }: Release): string => `/${name}/-/${name.split('/').at(-1)}-${version}.tgz`

  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url ?? '')
    const name = path.slice(1).split('/-/')[0] ?? ''
    requested.push(name)
    const known = releases.filter((release) => release.name === name)
    response.setHeader('cache-control', 'no-store')
    if (known.length === 0) response.writeHead(404).end('{}')
    else if (published.has(path)) response.end(published.get(path))
    else if (path.endsWith('.tgz')) response.writeHead(302, { location: upstream + path }).end()
    else {
      const versions = known.map((release) => [
        release.version,
        { ...release, dist: { integrity: release.integrity, tarball: url + tarballPath(release) } },
      ])
      response.end(
        JSON.stringify({ name, 'dist-tags': { latest: known.at(-1)?.version }, versions: Object.fromEntries(versions) }),
      )
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return {
    url,
    requested,
    publish(manifest, tarball) {
      const bytes = readFileSync(tarball)
      published.set(tarballPath(manifest), bytes)
      releases.push({ ...manifest, integrity: `sha512-${createHash('sha512').update(bytes).digest('base64')}` })
    },
    async close() {
      server.closeAllConnections()
      await once(server.close(), 'close')
    },
  }
}
