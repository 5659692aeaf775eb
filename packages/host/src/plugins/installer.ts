import { existsSync, readdirSync, statSync } from 'node:fs'
import { copyFile, mkdir, rm } from 'node:fs/promises'
import { join } from 'node:path'

import { DvtError } from '@dvt/adapter-sdk'
import { list } from 'tar'

import { declaredAdapters } from './listing.ts'
import { npm } from './npm.ts'
import { parseManifest, type PluginManifest, requireApiVersion } from './plugin-package.ts'
import { sdkName, shareSdk } from './shared-sdk.ts'
import { type Store, type StoredPlugin, tarballHash } from './store.ts'

/** A registry's `name@version`, or the absolute path of a folder or a tarball. */
export type Source = { readonly spec: string } | { readonly path: string }

export interface InstallRequest {
  readonly source: Source
  /** Names it in errors. */
  readonly label: string
  /** Throws if the package is not the one that was wanted. Called before anything of it is installed. */
  readonly accept?: (manifest: PluginManifest) => void
  readonly signal?: AbortSignal
}

async function manifestIn(tarball: string, label: string): Promise<PluginManifest> {
  const chunks: Buffer[] = []
  await list({
    file: tarball,
    filter: (path) => /^[^/]+\/package\.json$/.test(path),
    onReadEntry: (entry) => entry.on('data', (chunk) => chunks.push(chunk)),
  }).catch(() => chunks.splice(0))
  return parseManifest(Buffer.concat(chunks).toString(), label)
}

/** Whatever the source, what is installed is one tarball, so that it can be judged and hashed first. */
async function fetchTarball({ source, label, signal }: InstallRequest, folder: string): Promise<string> {
  if ('path' in source && !existsSync(source.path)) {
    throw new DvtError({ code: 'DVT122', message: `There is no ${source.path}.`, fix: 'Correct the path.' })
  }
  if ('path' in source && !statSync(source.path).isDirectory()) return source.path
  await npm(['pack', `--pack-destination=${folder}`, 'path' in source ? `file:${source.path}` : source.spec], {
    folder,
    label,
    signal,
  })
  return join(folder, readdirSync(folder).find((name) => name.endsWith('.tgz')) ?? '')
}

async function installIn(store: Store, staging: string, request: InstallRequest): Promise<StoredPlugin> {
  const { label, signal } = request
  const prefix = join(staging, 'prefix')
  const tarball = join(prefix, 'plugin.tgz')
  await mkdir(prefix)
  await copyFile(await fetchTarball(request, staging), tarball)
  const manifest = await manifestIn(tarball, label)
  request.accept?.(manifest)
  requireApiVersion(manifest)
  const hash = tarballHash(tarball)
  const present = store.get(hash)
  if (present) return present

  // Should a package list dvt or the SDK as a dependency, npm is pointed at the stand-in, and its copy is then removed.
  const standIn = `file:${await shareSdk(store)}`
  await npm(['install', '--omit=dev', '--legacy-peer-deps', '--install-links', '--no-bin-links'], {
    folder: prefix,
    manifest: {
      dependencies: { [manifest.name]: 'file:plugin.tgz' },
      overrides: { ...manifest.dvt.resolutions, [sdkName]: standIn, dvt: standIn },
    },
    label,
    signal,
  })
  const plugin = { ...manifest, folder: join(prefix, 'node_modules', manifest.name) }
  for (const parent of [prefix, plugin.folder]) await rm(join(parent, 'node_modules', sdkName), { recursive: true, force: true })
  await declaredAdapters(store, plugin)
  return store.add(prefix, plugin, hash)
}

/** Turns the file system's refusals into DVT124. */
export async function changingStore<Result>(store: Store, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work()
  } catch (cause) {
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause
    throw new DvtError({
      code: 'DVT124',
      message: `The plugin store in ${store.folder} cannot be changed: ${cause.message}.`,
      fix: 'Check its permissions and free space, or set DVT_DATA_DIR to another folder.',
      cause,
    })
  }
}

/** Puts a plugin and its drivers in the store. It appears there only once its adapters have loaded. */
export function installPackage(store: Store, request: InstallRequest): Promise<StoredPlugin> {
  return changingStore(store, async () => {
    await store.sweep()
    return store.withStaging((staging) => installIn(store, staging, request))
  })
}
