import { sparkFromText, sparkStagedValue, type StagedFiles, stageRoute } from '@dvt/adapter-kit'
import type { Connection, LoadRoute } from '@dvt/adapter-sdk'

import { dialect } from './dialect.ts'
import type { Profile } from './profile.ts'
import { stagedRows } from './staged-rows.ts'

/** The folder as Hadoop names it. A bare path would be looked for on the cluster's own file system, and a path is a glob. */
function hadoopPath({ type, folder }: StagedFiles): string {
  const address = type === 'filesystem' ? `file://${folder}` : folder.replace(/^s3:/, 's3a:')
  return address.replaceAll(/[\\*?[\]{}]/g, '\\$&')
}

const route = stageRoute<Profile, Connection>({
  encode: sparkStagedValue,
  async copy(files, { connection, staging, columns }) {
    const values = columns.map(({ name, type }) => sparkFromText(dialect.names.quote(name), type))
    const from = `parquet.${dialect.names.quote(hadoopPath(files))}`
    await connection.query(`INSERT INTO ${dialect.relation(staging)} SELECT ${values.join(', ')} FROM ${from}`)
    return stagedRows(connection, staging)
  },
})

export const stage: LoadRoute<Profile> = { ...route, byDefault: (profile) => profile.stage !== undefined }
