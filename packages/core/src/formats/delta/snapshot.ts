import { posix } from 'node:path'
import { unescape } from 'node:querystring'

import { DvtError, type FileStore, type StoredFile } from '@dvt/adapter-sdk'

import type { Job } from '../../lane/job.ts'
import type { FileTable } from '../table.ts'
import { eachFile, getText, listFiles, localCopies, pathList, unreadableFile } from '../transfer.ts'
import { type Action, type Add, logFolder, logKey, type Metadata, type Protocol, type Remove } from './actions.ts'
import { requireFeatures, unsupported } from './features.ts'
import { columnOf, fieldsOf } from './schema.ts'

/** A Delta table at one version. */
export interface Snapshot {
  readonly root: string
  readonly version: number
  readonly protocol: Protocol
  readonly metadata: Metadata
  /** By decoded path. */
  readonly files: ReadonlyMap<string, Add>
  readonly removed: ReadonlyMap<string, Remove>
  readonly transactions: ReadonlyMap<string, Action['txn']>
}

/** The latest checkpoint that has all its parts. */
function latestCheckpoint(log: readonly StoredFile[]): { version: number; parts: StoredFile[] } | undefined {
  const found = new Map<string, StoredFile[]>()
  let latest
  for (const file of log) {
    const [, version, count = '1'] = /\/(\d{20})\.checkpoint(?:\.\d{10}\.(\d{10}))?\.parquet$/.exec(file.key) ?? []
    if (version === undefined) continue
    const parts = [...(found.get(version + count) ?? []), file]
    found.set(version + count, parts)
    if (parts.length === Number(count)) latest = { version: Number(version), parts }
  }
  return latest
}

export function replay(root: string, version: number, actions: readonly Action[], before?: Snapshot): Snapshot {
  let [protocol, metadata] = [before?.protocol, before?.metadata]
  const [files, removed, transactions] = [new Map(before?.files), new Map(before?.removed), new Map(before?.transactions)]
  for (const { add, remove, txn, ...action } of actions) {
    protocol = action.protocol ?? protocol
    metadata = action.metaData ?? metadata
    if (txn) transactions.set(txn.appId, txn)
    if (add) removed.delete(unescape(add.path))
    if (add) files.set(unescape(add.path), add)
    if (remove) files.delete(unescape(remove.path))
    if (remove) removed.set(unescape(remove.path), remove)
  }
  if (!protocol || !metadata) throw new Error('its log has no protocol or no metadata')
  return { root, version, protocol, metadata, files, removed, transactions }
}

async function checkpointActions(store: FileStore, parts: readonly StoredFile[], job: Job): Promise<Action[]> {
  const from = `read_parquet(${pathList(await localCopies(store, job).paths(parts))}, union_by_name = true, hive_partitioning = false)`
  const rows = await job.workspace.branch((branch) => branch.rows(`SELECT to_json(action) FROM ${from} AS action`))
  return rows.map(([json]) => JSON.parse(json ?? '{}') as Action)
}

/** Undefined if there is no Delta table at `root`. */
export async function readSnapshot(store: FileStore, root: string, job: Job): Promise<Snapshot | undefined> {
  const log = await listFiles(store, logFolder(root))
  const commits = log.flatMap(({ key }) => /_delta_log\/(\d{20})\.json$/.exec(key)?.[1] ?? []).map(Number)
  const checkpoint = latestCheckpoint(log)
  const version = Math.max(commits.at(-1) ?? -1, checkpoint?.version ?? -1)
  if (version < 0) return undefined
  const address = store.address(root)
  const first = checkpoint ? checkpoint.version + 1 : 0
  if (first <= version && (commits[0] ?? 0) > first && log.some(({ key }) => /\.checkpoint\.[\da-f-]{36}\./.test(key)))
    throw unsupported(address, 'read', ['v2Checkpoint'])
  try {
    // A listing made during a commit may skip a version, so each is fetched by its number.
    const versions = Array.from({ length: version - first + 1 }, (_, index) => first + index)
    const texts = await eachFile(versions, (number) => getText(store, logKey(root, number, 'json')))
    const later = texts
      .flatMap((text) => text.split('\n').filter((line) => line.trim() !== ''))
      .map((line) => JSON.parse(line) as Action)
    const snapshot = replay(root, version, [
      ...(checkpoint ? await checkpointActions(store, checkpoint.parts, job) : []),
      ...later,
    ])
    requireFeatures(snapshot.protocol, snapshot.metadata, 'read', address)
    const outside = [...snapshot.files.keys()].some((path) => /^(?:\/|\w+:\/|\.\.\/)|\\/.test(posix.normalize(path)))
    if (outside) throw unsupported(address, 'read', ['files outside its folder, as a shallow clone does'])
    return snapshot
  } catch (error) {
    throw unreadableFile(
      address,
      'a Delta table',
      error instanceof DvtError && error.code === 'DVT402' ? new Error(`its log has a gap: ${error.message}`) : error,
    )
  }
}

export function deltaTable({ root, metadata, files }: Snapshot): FileTable {
  return {
    format: 'parquet',
    columns: fieldsOf(metadata.schemaString).map(columnOf),
    partitionBy: metadata.partitionColumns,
    files: [...files].map(([path, { size, partitionValues, stats }]) => ({
      key: `${root}/${path}`,
      bytes: size,
      partition: Object.fromEntries(Object.entries(partitionValues).map(([name, value]) => [name, value || null])),
      stats: stats ?? undefined,
    })),
  }
}
