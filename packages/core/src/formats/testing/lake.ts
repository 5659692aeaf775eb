import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

import type { FileStore, ModelConfig, Row, Storage } from '@dvt/adapter-sdk'
import filesystem from '@dvt/storage-filesystem'
import { afterAll } from 'vitest'

import type { StorageHandle } from '../../connections/index.ts'
import { type Input, type LaneEvent, type LaneNode, openLane } from '../../lane/index.ts'

export const scratch = mkdtempSync(join(tmpdir(), 'dvt-files-'))
const lane = openLane({ workDir: join(scratch, '.dvt') })
afterAll(async () => {
  await lane.close()
  await lane.closeDuckDB()
  rmSync(scratch, { recursive: true })
})

/** One storage connection under the lane. SQL names a source `lake.<name>` and a model `built.<name>`. */
export class Lake {
  readonly events: LaneEvent[] = []
  readonly store: FileStore
  readonly #handle: StorageHandle
  readonly #configs = new Map<string, ModelConfig>()
  readonly #onEvent = (event: LaneEvent): void => void this.events.push(event)

  /** Runs take the same lock only if their `address` is the same, so two addresses stand for two machines. */
  constructor(store: FileStore, address = store.address('')) {
    this.store = store
    const settings = { threads: undefined, readOnly: false, loadMethod: undefined, loaderSchema: undefined }
    this.#handle = {
      ...settings,
      kind: 'storage',
      name: 'lake',
      storage: filesystem,
      profile: {},
      publicFields: {},
      address,
      store: async () => store,
    }
  }

  static async open(
    storage: Storage = filesystem,
    profile: object = { path: mkdtempSync(join(scratch, 'lake-')) },
  ): Promise<Lake> {
    return new Lake(await storage.connect(storage.profile.parse(profile), { projectDir: scratch }))
  }

  /** The same files as if in a bucket, with some calls replaced. */
  remote(overrides: Partial<FileStore> = {}, address?: string): Lake {
    return new Lake({ ...this.store, localPath: undefined, ...overrides }, address)
  }

  write(key: string, content: string | Uint8Array): void {
    mkdirSync(dirname(this.store.address(key)), { recursive: true })
    writeFileSync(this.store.address(key), content)
  }

  async keys(prefix: string): Promise<string[]> {
    const keys = []
    for await (const { key } of this.store.list(prefix)) keys.push(key.slice(prefix.length))
    return keys.toSorted()
  }

  #inputs(sql: string, more: Partial<Input> = {}): Input[] {
    return [...sql.matchAll(/\b(lake|built)\.(?:"([^"]+)"|(\w+))/g)].map(([, schema = '', quoted, bare = '']) => {
      const table = quoted ?? bare
      const built = schema === 'built' && ({ role: 'ref', config: this.#configs.get(table) } as const)
      return {
        schema,
        table,
        connection: this.#handle,
        from: { kind: 'relation', relation: { identifier: table } },
        ...built,
        ...more,
      }
    })
  }

  async rows(sql: string, more?: Partial<Input>): Promise<readonly Row[]> {
    return (await lane.query({ name: 'query', sql, inputs: this.#inputs(sql, more), onEvent: this.#onEvent })).rows
  }

  /** The last extraction's count of files, as "2 of 5". */
  get filesRead(): string | undefined {
    return /(\d+ of \d+) files/.exec(this.events.findLast((event) => event.kind === 'extracting')?.sql ?? '')?.[1]
  }

  async node(
    name: string,
    sql: string,
    config: ModelConfig,
    materialized: LaneNode['materialized'] = 'table',
  ): Promise<LaneNode> {
    this.#configs.set(name, config)
    const target = { connection: this.#handle, relation: { identifier: name } }
    const node = { name, sql, inputs: this.#inputs(sql), target, materialized, config, onEvent: this.#onEvent }
    return { ...node, incremental: await lane.isIncremental(node) }
  }

  async build(...node: Parameters<Lake['node']>): ReturnType<typeof lane.run> {
    return lane.run(await this.node(...node))
  }

  async plan(...node: Parameters<Lake['node']>): ReturnType<typeof lane.plan> {
    return lane.plan(await this.node(...node))
  }
}
