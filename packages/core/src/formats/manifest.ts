import { posix } from 'node:path'

import { type Column, DvtError, type FileStore, type StoredFile, z } from '@dvt/adapter-sdk'

import type { Location } from './location.ts'
import { partitionOf } from './partitions.ts'
import type { FileTable } from './table.ts'
import { getText, listFiles } from './transfer.ts'

const fileName = z.string().refine((name) => name.split(/[\\/]/).every((part) => part !== '..' && part !== ''))

const layout = z.object({
  format: z.enum(['parquet', 'csv', 'json', 'jsonl', 'avro']),
  delimiter: z.string().optional(),
  columns: z.array(z.custom<Column>()).readonly(),
  partitionBy: z.array(z.string()).readonly(),
  rows: z.number(),
  /** `replaces` is the stamp of the file that had the name before. */
  files: z.array(z.object({ name: fileName, bytes: z.number(), replaces: z.string().optional() })),
})

const manifest = z.object({ version: z.literal(1), current: layout.optional(), pending: layout.optional() })

export type Layout = z.infer<typeof layout>

/**
 * Kept beside a model's files, it says which are dvt's and what types they hold. A write is recorded as `pending` before it starts,
 * and takes effect when its last file lands; so whenever a run is killed, the table is `current` or `pending` and never a mixture.
 */
export function manifestText(layouts: { readonly current?: Layout; readonly pending?: Layout }): string {
  return `${JSON.stringify({ version: 1, ...layouts })}\n`
}

export type Place = Pick<Location, 'key' | 'isFile'>

export interface Holdings {
  /** What file names are relative to: empty, or ending in a slash. */
  readonly base: string
  readonly manifestKey: string
  /** All that is there, by name, apart from the manifest. */
  readonly present: ReadonlyMap<string, StoredFile>
  /** The names of those that dvt wrote, live or not. */
  readonly ours: ReadonlySet<string>
  readonly live: Layout | undefined
}

export const manifestName = '.dvt-manifest'

export const stampOf = ({ bytes, modifiedMs }: StoredFile): string => `${bytes}@${modifiedMs}`

function parseManifest(text: string, address: string): z.infer<typeof manifest> {
  try {
    return manifest.parse(JSON.parse(text))
  } catch (cause) {
    const fix = "Upgrade dvt if a later version wrote it. Otherwise remove it and the model's files, and build the model again."
    throw new DvtError({ code: 'DVT053', message: `${address} is not a manifest that this version can read.`, fix, cause })
  }
}

export async function holdingsOf(store: FileStore, { key, isFile }: Place): Promise<Holdings> {
  const base = isFile ? key.slice(0, key.lastIndexOf('/') + 1) : `${key}/`
  const manifestKey = isFile ? `${base}.${posix.basename(key)}${manifestName}` : base + manifestName
  const listed = isFile
    ? [...(await listFiles(store, key)), ...(await listFiles(store, manifestKey))].filter((file) =>
        [key, manifestKey].includes(file.key),
      )
    : await listFiles(store, base)
  const present = new Map(listed.filter((file) => file.key !== manifestKey).map((file) => [file.key.slice(base.length), file]))
  if (present.size === listed.length) return { base, manifestKey, present, ours: new Set(), live: undefined }

  const { current, pending } = parseManifest(await getText(store, manifestKey), store.address(manifestKey))
  const landed = ({ name, bytes, replaces }: Layout['files'][number]): boolean => {
    const file = present.get(name)
    return file?.bytes === bytes && stampOf(file) !== replaces
  }
  const ours = new Set(
    [current, pending].flatMap((known) => known?.files.map(({ name }) => name).filter((name) => present.has(name)) ?? []),
  )
  // Where someone has removed or edited files, what is left is no longer the table that was built.
  const live = [pending, current].find((known) => known?.files.every(landed))
  return {
    base,
    manifestKey,
    present,
    ours,
    live: live && { ...live, files: live.files.map(({ name, bytes }) => ({ name, bytes })) },
  }
}

export function tableOf({ files, rows, ...rest }: Layout, base: string): FileTable {
  return {
    ...rest,
    files: rows === 0 ? [] : files.map(({ name, bytes }) => ({ key: base + name, bytes, partition: partitionOf(name) })),
  }
}
