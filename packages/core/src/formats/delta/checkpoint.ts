import { stat, writeFile } from 'node:fs/promises'

import type { FileStore } from '@dvt/adapter-sdk'

import { quoteText } from '../../compute/duckdb-sql.ts'
import type { Job } from '../../lane/job.ts'
import { pathList, putText, upload } from '../transfer.ts'
import { type Action, actionLines, logFolder, logKey } from './actions.ts'
import type { Snapshot } from './snapshot.ts'

const strings = 'MAP(VARCHAR, VARCHAR)'

const columns = {
  txn: 'STRUCT(appId VARCHAR, version BIGINT, lastUpdated BIGINT)',
  add: `STRUCT(path VARCHAR, partitionValues ${strings}, size BIGINT, modificationTime BIGINT, dataChange BOOLEAN, stats VARCHAR, tags ${strings})`,
  remove: `STRUCT(path VARCHAR, deletionTimestamp BIGINT, dataChange BOOLEAN, extendedFileMetadata BOOLEAN, partitionValues ${strings}, size BIGINT)`,
  metaData: `STRUCT(id VARCHAR, name VARCHAR, description VARCHAR, format STRUCT(provider VARCHAR, options ${strings}), schemaString VARCHAR, partitionColumns VARCHAR[], configuration ${strings}, createdTime BIGINT)`,
  protocol: 'STRUCT(minReaderVersion INTEGER, minWriterVersion INTEGER, readerFeatures VARCHAR[], writerFeatures VARCHAR[])',
}

const weekMs = 7 * 24 * 3600 * 1000

/** Writes a checkpoint if one is due, so that readers need not replay the whole log. */
export async function checkpointIfDue(store: FileStore, snapshot: Snapshot, job: Job): Promise<void> {
  const { root, version, protocol, metadata } = snapshot
  if (version === 0 || version % Number(metadata.configuration?.['delta.checkpointInterval'] ?? 10) !== 0) return
  // VACUUM spares the files of tombstones that have not expired.
  const since = metadata.configuration?.['delta.deletedFileRetentionDuration'] ? 0 : Date.now() - weekMs
  const actions: Action[] = [
    { protocol },
    { metaData: metadata },
    ...[...snapshot.transactions.values()].map((txn) => ({ txn })),
    ...[...snapshot.files.values()].map((add) => ({ add: { ...add, dataChange: false } })),
    ...[...snapshot.removed.values()]
      .filter(({ deletionTimestamp }) => (deletionTimestamp ?? 0) >= since)
      .map((remove) => ({ remove: { ...remove, dataChange: false } })),
  ]
  const [lines, path] = [job.workspace.file('jsonl'), job.workspace.file('parquet')]
  await writeFile(lines, actionLines(actions))
  const shape = Object.entries(columns).map(([name, type]) => `'${name}': '${type}'`)
  const from = `read_json(${pathList([lines])}, format = 'newline_delimited', hive_partitioning = false, columns = {${shape.join(', ')}})`
  await job.workspace.run(`COPY (FROM ${from}) TO ${quoteText(path)} (FORMAT parquet)`)
  await upload(store, logKey(root, version, 'checkpoint.parquet'), { path, bytes: (await stat(path)).size }, job)
  await putText(store, `${logFolder(root)}_last_checkpoint`, JSON.stringify({ version, size: actions.length }))
}
