import { createHash, randomUUID } from 'node:crypto'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { mkdir, rename, rm, stat, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'

import { type PluginPackage, readPluginPackage } from './plugin-package.ts'

export interface StoredPlugin extends PluginPackage {
  /** Of the tarball that it came from. */
  readonly hash: string
}

const formatVersion = 1
const abandonedAfterMs = 24 * 60 * 60 * 1000

export function tarballHash(file: string): string {
  return createHash('sha256').update(readFileSync(file)).digest('hex').slice(0, 24)
}

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).toSorted() : [])

/**
 * The user's installed plugins. Every change is one rename, so readers need no lock and a killed install leaves nothing half done.
 *
 *     packages/<hash>/   an npm prefix with one plugin and its drivers; never changed once it is there
 *     chosen/<name>      the hash that `dvt plugins install` chose for a package
 *     releases/<name@v>  the hash of a registry's release, for pins
 *     staging/           work in progress
 */
export class Store {
  readonly folder: string

  constructor(dataDir = process.env['DVT_DATA_DIR'] || join(homedir(), '.dvt')) {
    // Drivers may hold native code, and a home folder may be shared between kinds of machine.
    this.folder = resolve(dataDir, 'plugins', `v${formatVersion}-${process.platform}-${process.arch}`)
  }

  /** Undefined if it is missing or damaged. */
  get(hash: string): StoredPlugin | undefined {
    const prefix = join(this.folder, 'packages', hash)
    const name = this.#read(join(prefix, 'name'))
    const plugin = name === undefined ? undefined : readPluginPackage(join(prefix, 'node_modules', name))
    return plugin && { ...plugin, hash }
  }

  all(): StoredPlugin[] {
    return namesIn(join(this.folder, 'packages')).flatMap((hash) => this.get(hash) ?? [])
  }

  chosen(): StoredPlugin[] {
    return namesIn(join(this.folder, 'chosen')).flatMap((file) => this.#follow(join(this.folder, 'chosen', file)) ?? [])
  }

  release(name: string, version: string): StoredPlugin | undefined {
    return this.#follow(this.#pointer('releases', `${name}@${version}`))
  }

  choose({ name, hash }: StoredPlugin): Promise<void> {
    return this.write(this.#pointer('chosen', name), hash)
  }

  recordRelease({ name, version, hash }: StoredPlugin): Promise<void> {
    return this.write(this.#pointer('releases', `${name}@${version}`), hash)
  }

  /** Lends an empty folder on the store's own file system. */
  async withStaging<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    const folder = join(this.folder, 'staging', randomUUID())
    await mkdir(folder, { recursive: true })
    try {
      return await work(folder)
    } finally {
      await rm(folder, { recursive: true, force: true, maxRetries: 3 })
    }
  }

  /** Moves a finished prefix into place. If another process got there first, its copy serves. */
  async add(prefix: string, plugin: PluginPackage, hash: string): Promise<StoredPlugin> {
    const destination = join(this.folder, 'packages', hash)
    await writeFile(join(prefix, 'name'), plugin.name)
    await mkdir(dirname(destination), { recursive: true })
    if (existsSync(destination) && !this.get(hash)) await this.#discard(destination)
    await rename(prefix, destination).catch((error: unknown) => {
      if (!this.get(hash)) throw error
    })
    return { ...plugin, folder: join(destination, 'node_modules', plugin.name), hash }
  }

  async remove({ name, version, hash }: StoredPlugin): Promise<void> {
    await rm(this.#pointer('chosen', name), { force: true })
    await rm(this.#pointer('releases', `${name}@${version}`), { force: true })
    await this.#discard(join(this.folder, 'packages', hash))
  }

  /** Deletes what killed installs left. */
  async sweep(): Promise<void> {
    for (const name of namesIn(join(this.folder, 'staging'))) {
      const path = join(this.folder, 'staging', name)
      const found = await stat(path).catch(() => undefined)
      if (found && Date.now() - found.mtimeMs > abandonedAfterMs) await rm(path, { recursive: true, force: true })
    }
  }

  /** Replaces a file of the store in one step. */
  write(file: string, text: string): Promise<void> {
    return this.withStaging(async (folder) => {
      await writeFile(join(folder, 'file'), text)
      await mkdir(dirname(file), { recursive: true })
      await rename(join(folder, 'file'), file)
    })
  }

  #discard(prefix: string): Promise<void> {
    return this.withStaging((folder) =>
      rename(prefix, join(folder, 'old')).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ENOENT') throw error
      }),
    )
  }

  #pointer(kind: 'chosen' | 'releases', name: string): string {
    return join(this.folder, kind, encodeURIComponent(name))
  }

  #follow(pointer: string): StoredPlugin | undefined {
    const hash = this.#read(pointer)
    return hash === undefined ? undefined : this.get(hash)
  }

  #read(file: string): string | undefined {
    return existsSync(file) ? readFileSync(file, 'utf8') : undefined
  }
}
