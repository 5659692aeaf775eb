import { randomUUID } from 'node:crypto'
import { unescape } from 'node:querystring'
import { setTimeout } from 'node:timers/promises'

import { DvtError } from '@dvt/adapter-sdk'

import { quoteName } from '../../compute/duckdb-sql.ts'
import { messageOf, stopIfCancelled } from '../../compute/failures.ts'
import type { FileTarget, TableWriter } from '../file-destination.ts'
import { readOwnTable } from '../file-source.ts'
import { notOurs } from '../folder-writer.ts'
import { holdingsOf } from '../manifest.ts'
import { eachFile, getText, putText } from '../transfer.ts'
import type { Shape } from '../write-files.ts'
import { type Action, actionLines, type Add, logKey } from './actions.ts'
import { changeOf } from './change.ts'
import { checkpointIfDue } from './checkpoint.ts'
import { putDataFiles } from './data-files.ts'
import { protocolFor, requireFeatures } from './features.ts'
import { fieldFor, fieldsOf } from './schema.ts'
import { deltaTable, readSnapshot, replay, type Snapshot } from './snapshot.ts'

const mostAttempts = 50

const definitionOf = (snapshot: Snapshot | undefined): string =>
  JSON.stringify([snapshot?.metadata.schemaString, snapshot?.metadata.partitionColumns])

/** The protocol and metadata actions that a shape needs. */
function definition({ columns, partitionBy }: Shape, snapshot: Snapshot | undefined): Action[] {
  const before = snapshot ? fieldsOf(snapshot.metadata.schemaString) : []
  const fields = columns.map((column) => fieldFor(column, before))
  if (JSON.stringify([fields, partitionBy]) === JSON.stringify([before, snapshot?.metadata.partitionColumns])) return []
  const schemaString = JSON.stringify({ type: 'struct', fields })
  const protocol = protocolFor(schemaString, snapshot?.protocol)
  const identity = snapshot?.metadata ?? {
    id: randomUUID(),
    format: { provider: 'parquet', options: {} },
    configuration: {},
    createdTime: Date.now(),
  }
  return [...(protocol ? [{ protocol }] : []), { metaData: { ...identity, schemaString, partitionColumns: partitionBy } }]
}

export async function deltaWriter(target: FileTarget): Promise<TableWriter> {
  const { store, location, job } = target
  const root = location.key
  const address = store.address(root)
  const opened = await readSnapshot(store, root, job)
  const plain = opened ? undefined : (await holdingsOf(store, location)).live
  const refuse = (message: string, fix: string, transient = false): DvtError =>
    new DvtError({ code: 'DVT056', message: `The Delta table ${address} ${message}.`, fix, transient })
  const discard = (adds: readonly Add[]): Promise<unknown> =>
    Promise.allSettled([eachFile(adds, ({ path }) => store.delete(`${root}/${unescape(path)}`))])

  /** A request that was sent again may find its own first attempt in the way, so a refusal is checked against the log. */
  async function commit(version: number, text: string): Promise<boolean> {
    const key = logKey(root, version, 'json')
    const isOurs = (): Promise<boolean> => getText(store, key).then((found) => found === text)
    try {
      return (
        (await putText(store, key, text, true)) ||
        (await isOurs().catch((error: unknown) =>
          error instanceof DvtError && error.code === 'DVT402' ? false : Promise.reject(error),
        ))
      )
    } catch (error) {
      if (await isOurs().catch(() => false)) return true
      throw refuse(
        `may not have taken version ${version}: ${messageOf(error)}`,
        'It has all of the new rows or none. Look at its history, and run again.',
      )
    }
  }

  async function requireNoNulls(from: string, shape: Shape, snapshot: Snapshot): Promise<void> {
    const before = fieldsOf(snapshot.metadata.schemaString)
    for (const { name } of shape.columns.map((column) => fieldFor(column, before)).filter(({ nullable }) => !nullable)) {
      if ((await job.workspace.value(`SELECT 1 FROM ${from} WHERE ${quoteName(name)} IS NULL LIMIT 1`)) !== null)
        throw refuse(`does not allow NULL in ${name}`, 'Filter those rows out in the model, or drop the constraint.')
    }
  }

  return {
    table: opened && deltaTable(opened),
    method() {
      if (plain) throw notOurs(`${address} holds ${plain.format} files, and the model's format is delta.`)
      if (opened) requireFeatures(opened.protocol, opened.metadata, 'write', address)
      return 'transaction'
    },
    async publish(batch, shape, write) {
      let ownFiles: Add[] | undefined
      for (let attempt = 1, snapshot = opened; ; attempt++) {
        if (snapshot) requireFeatures(snapshot.protocol, snapshot.metadata, 'write', address)
        if (snapshot) await requireNoNulls(batch.table, shape, snapshot)
        const { removed, written } = await changeOf(target, snapshot && deltaTable(snapshot), batch, shape, write)
        if (removed.length > 0 && snapshot?.metadata.configuration?.['delta.appendOnly'] === 'true')
          throw refuse('is append-only, and this write would remove rows', 'Append to it, or unset delta.appendOnly.')
        const adds =
          written === batch ? (ownFiles ??= await putDataFiles(target, batch, shape)) : await putDataFiles(target, written, shape)
        const timestamp = Date.now()
        const removes = removed.flatMap(({ key }) => snapshot?.files.get(key.slice(root.length + 1)) ?? [])
        const actions: Action[] = [
          ...definition(shape, snapshot),
          ...removes.map(({ path, partitionValues, size }) => ({
            remove: { path, deletionTimestamp: timestamp, dataChange: true, extendedFileMetadata: true, partitionValues, size },
          })),
          ...adds.map((add) => ({ add })),
        ]
        if (actions.length === 0) return
        stopIfCancelled(job.signal)
        const operationParameters = write.kind === 'upsert' ? {} : { mode: write.kind === 'append' ? 'Append' : 'Overwrite' }
        const commitInfo = {
          timestamp,
          operation: write.kind === 'upsert' ? 'MERGE' : 'WRITE',
          operationParameters,
          engineInfo: 'dvt',
          txnId: randomUUID(),
        }
        const version = (snapshot?.version ?? -1) + 1
        if (await commit(version, actionLines([{ commitInfo }, ...actions]))) {
          if (adds !== ownFiles) await discard(ownFiles ?? [])
          return checkpointIfDue(store, replay(root, version, actions, snapshot), job).catch((error: unknown) =>
            job.emit({ kind: 'note', message: `Version ${version} of ${address} has no checkpoint: ${messageOf(error)}` }),
          )
        }
        if (adds !== ownFiles) await discard(adds)
        await setTimeout(Math.random() * Math.min(2000, 20 * 2 ** attempt))
        snapshot = await readSnapshot(store, root, job)
        // Rows that were chosen by what the table held must be chosen again.
        const stale =
          write.kind !== 'replace' && (readOwnTable.has(job.workspace) || definitionOf(snapshot) !== definitionOf(opened))
        if (stale || attempt === mostAttempts) {
          await discard(ownFiles ?? [])
          throw refuse('was changed by another writer during this run, so nothing was written', 'Run again.', true)
        }
      }
    },
  }
}
