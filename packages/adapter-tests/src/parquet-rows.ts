import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

import { quoteText, type Row } from '@dvt/adapter-sdk'
import { openLane } from '@dvt/core/without-project'

/** Decodes a Parquet file that a load route sent, into exact text. */
export async function parquetRows(file: Uint8Array): Promise<readonly Row[]> {
  const folder = await mkdtemp(join(tmpdir(), 'dvt-parquet-'))
  const lane = openLane({ workDir: folder, connection: () => Promise.reject(new Error('A file needs no connection.')) })
  try {
    const path = join(folder, 'sent.parquet')
    await writeFile(path, file)
    return (await lane.query({ name: 'sent', sql: `select * from read_parquet(${quoteText(path)})`, inputs: [] })).rows
  } finally {
    await lane.close()
    await lane.closeDuckDB()
    await rm(folder, { recursive: true })
  }
}
