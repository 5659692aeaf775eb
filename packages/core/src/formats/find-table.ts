import { posix } from 'node:path'

import { DvtError, type FileStore, type RelationName, type StoredFile } from '@dvt/adapter-sdk'

import type { StorageHandle } from '../connections/index.ts'
import type { Job } from '../lane/job.ts'
import { logFolder } from './delta/actions.ts'
import { deltaTable, readSnapshot } from './delta/snapshot.ts'
import { interruptedSwap } from './folder-swap.ts'
import { type FileSettings, formatOfName, keyWithin, type Location, relationPath } from './location.ts'
import { type Holdings, holdingsOf, type Place, tableOf } from './manifest.ts'
import { partitionOf } from './partitions.ts'
import type { FileTable } from './table.ts'
import { listFiles } from './transfer.ts'

function holdings(store: FileStore, place: Place): Promise<Holdings> {
  const aside = store.localPath && !place.isFile ? interruptedSwap(store.localPath(place.key)) : undefined
  return holdingsOf(store, aside ? { ...place, key: posix.join(posix.dirname(place.key), aside) } : place)
}

export async function modelExists(store: FileStore, location: Location): Promise<boolean> {
  if (location.format !== 'delta') return (await holdings(store, location)).live !== undefined
  for await (const { key } of store.list(logFolder(location.key))) if (/\d{20}\.(?:json|checkpoint.*)$/.test(key)) return true
  return false
}

/** What a model last wrote, if anything. */
export async function findModel(store: FileStore, location: Location, job: Job): Promise<FileTable | undefined> {
  if (location.format === 'delta') {
    const snapshot = await readSnapshot(store, location.key, job)
    return snapshot && deltaTable(snapshot)
  }
  const { live, base } = await holdings(store, location)
  return live && tableOf(live, base)
}

/** As in Hadoop, `_SUCCESS` and `.part.crc` are not data. A partition's name may start with anything. */
const isHidden = (name: string): boolean => name.split('/').some((part) => /^[._]/.test(part) && !part.includes('='))

function ambiguous(message: string, fix: string): DvtError {
  return new DvtError({ code: 'DVT058', message, fix })
}

/** Files that another program wrote. Folders below `base` may be partitions. */
function foreignTable(found: readonly StoredFile[], base: string, shown: string, settings: FileSettings): FileTable | undefined {
  const asked = settings.format === 'delta' ? undefined : settings.format
  const family = (format: string | undefined): string | undefined => format?.replace('jsonl', 'json')
  const known = found.filter(({ key }) => formatOfName(key) && (!asked || family(formatOfName(key)) === family(asked)))
  // Lakehouse engines give their files no extension.
  const unnamed = asked ? found.filter(({ key }) => known.length === 0 || posix.extname(key) === '') : []
  const files = [...known, ...unnamed].filter(({ bytes }) => bytes > 0 || found.length === 1)
  const formats = new Set(known.map(({ key }) => family(formatOfName(key))))
  if (formats.size > 1)
    throw ambiguous(`${shown} holds ${[...formats].join(' and ')} files.`, "Set the source's meta.format, or use a glob.")
  const format = asked ?? formatOfName(files[0]?.key ?? '')
  if (found.length > 0 && !format)
    throw ambiguous(`The format of ${shown} cannot be told from its name.`, "Set the source's meta.format.")
  if (!format || format === 'delta' || files.length === 0) return undefined
  const data = files.map(({ key, bytes }) => ({ key, bytes, partition: partitionOf(key.slice(base.length)) }))
  return { format, files: data, partitionBy: [...new Set(data.flatMap(({ partition }) => Object.keys(partition)))] }
}

async function tableAt(store: FileStore, place: Place, settings: FileSettings): Promise<FileTable | undefined> {
  const { base, present, ours, live } = await holdings(store, place)
  const others = [...present].filter(([name]) => !ours.has(name) && (place.isFile || !isHidden(name)))
  if (live && !others.some(([name]) => formatOfName(name) === live.format)) return tableOf(live, base)
  const kept = live ? live.files.map(({ name }) => name) : [...ours]
  const files = [...kept.flatMap((name) => present.get(name) ?? []), ...others.map(([, file]) => file)]
  return foreignTable(files, base, store.address(place.key), settings)
}

async function matching(store: FileStore, pattern: string, settings: FileSettings): Promise<FileTable | undefined> {
  const { default: picomatch } = await import('picomatch')
  const fixed = pattern.slice(0, pattern.search(/[*?[{]/))
  const base = fixed.slice(0, fixed.lastIndexOf('/') + 1)
  const matches = picomatch(pattern, { noextglob: true, nonegate: true })
  const listed = await listFiles(store, fixed)
  if (listed.some(({ key }) => key.includes('_delta_log/')) && settings.format !== 'parquet') {
    const tables = listed.flatMap(({ key }) => /^(.*)_delta_log\//.exec(key)?.[1] ?? [])
    if (listed.some(({ key }) => matches(key) && tables.some((table) => key.startsWith(table))))
      throw ambiguous(`${pattern} matches files of a Delta table, which may no longer be part of it.`, "Name the table's folder.")
  }
  const files = listed.filter(({ key }) => matches(key) && !isHidden(key.slice(base.length)))
  return foreignTable(files, '', store.address(pattern), settings)
}

/** A source table is a file, a folder or a glob. */
export async function findSource(
  handle: StorageHandle,
  relation: RelationName,
  settings: FileSettings,
  job: Job,
): Promise<FileTable | undefined> {
  const store = await handle.store('read')
  const key = keyWithin(settings.path ?? relationPath(relation), handle)
  const named = await listFiles(store, `${key}.`)
  const exact = (formatOfName(key) ?? posix.extname(key)) ? await tableAt(store, { key, isFile: true }, settings) : undefined
  if (exact) return exact
  if (/[*?[{]/.test(key)) return matching(store, key, settings)

  const fits = (name: string): boolean =>
    formatOfName(name) !== undefined && (!settings.format || formatOfName(name)?.slice(0, 4) === settings.format.slice(0, 4))
  const files = named.filter((file) => /^\.\w+(?:\.gz|\.zst)?$/.test(file.key.slice(key.length)) && fits(file.key))
  const snapshot = await readSnapshot(store, key, job)
  const folder = snapshot
    ? deltaTable(snapshot)
    : settings.format === 'delta'
      ? undefined
      : await tableAt(store, { key, isFile: false }, settings)
  const candidates = [...files.map((file) => file.key), ...(folder ? [`${key}/`] : [])]
  if (candidates.length > 1)
    throw ambiguous(`The source could be ${candidates.join(' or ')}.`, 'Name one in `identifier`, with its extension or a glob.')
  return files[0] ? tableAt(store, { key: files[0].key, isFile: true }, settings) : folder
}
