import { readFile } from 'node:fs/promises'

import { isContainer } from '@dvt/adapter-kit'
import type { Encoder, LoadRoute } from '@dvt/adapter-sdk'

import type { BigQueryConnection } from './connection.ts'
import type { Profile } from './profile.ts'

/** A file is held in memory, so that its request can be repeated. */
const maxFileBytes = 64 * 1024 * 1024

/** A column's `nativeType` is here its type in the staging table. */
const encode: Encoder = (value, { type, nativeType }) => {
  if (nativeType === 'STRING') return `CAST(${isContainer(type) ? `to_json(${value})` : value} AS VARCHAR)`
  if (nativeType === 'INT64') return `CAST(${value} AS BIGINT)`
  if (nativeType === 'FLOAT64') return `CAST(${value} AS DOUBLE)`
  return type.kind === 'integer' ? `CAST(${value} AS DECIMAL(${type.bits === 64 ? 20 : 38},0))` : value
}

export const loadJob: LoadRoute<Profile, BigQueryConnection> = {
  name: 'load_job',
  async load({ connection, staging, data, signal }) {
    const load = {
      destinationTable: {
        projectId: staging.database ?? connection.project,
        datasetId: staging.schema,
        tableId: staging.identifier,
      },
      sourceFormat: 'PARQUET',
      createDisposition: 'CREATE_NEVER',
      writeDisposition: 'WRITE_APPEND',
      maxBadRecords: 0,
      // The first that holds the file's type is taken, which is how the table's was chosen.
      decimalTargetTypes: ['NUMERIC', 'BIGNUMERIC'],
      parquetOptions: { enableListInference: true },
      columnNameCharacterMap: 'STRICT',
    }
    let rows = 0
    for await (const { path } of data.parquet({ encode, maxFileBytes })) {
      signal.throwIfAborted()
      const job = await connection.jobs.run({ load }, await readFile(path))
      rows += Number(job.statistics?.load?.outputRows ?? 0)
    }
    return rows
  },
}
