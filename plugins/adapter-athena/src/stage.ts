import { isContainer, stagedFileType, stageRoute, trinoFromText, trinoStagedValue, trinoType } from '@dvt/adapter-kit'
import { DvtError, type Encoder, type LoadRoute, quoteText } from '@dvt/adapter-sdk'

import { ddlName, ddlType } from './ddl.ts'
import { dialect, keptType } from './dialect.ts'
import type { Profile } from './profile.ts'

const encode: Encoder = (value, column) => {
  if (isContainer(column.type)) return `CAST(to_json(${value}) AS VARCHAR)`
  const kept = column.type.kind === 'timestamptz' ? `timezone('UTC', ${value})` : value
  return trinoStagedValue(kept, { ...column, type: keptType(column.type) })
}

/** Hive's DDL cannot spell every column's name, so the files are read by position. */
const parquet = `ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe'
WITH SERDEPROPERTIES ('parquet.column.index.access' = 'true') STORED AS PARQUET`

export const stage: LoadRoute<Profile> = stageRoute({
  encode,
  async copy({ type, folder }, { connection, staging, columns }) {
    if (type !== 's3')
      throw new DvtError({
        code: 'DVT030',
        message: `Athena reads S3, and the stage is of type ${type}.`,
        fix: 'Set stage to an s3 output.',
      })
    const files = { ...staging, identifier: staging.identifier.replace(/.$/, 't') }
    const types = columns.map((column) => keptType(column.type))
    const fields = types.map((kept, index) => `c${index} ${ddlType(trinoType(stagedFileType(kept)))}`)
    await connection.query(
      `CREATE EXTERNAL TABLE ${ddlName(files)} (${fields.join(', ')})\n${parquet} LOCATION ${quoteText(folder)}`,
    )
    try {
      const values = types.map((kept, index) => trinoFromText(`c${index}`, kept))
      const sql = `INSERT INTO ${dialect.relation(staging)} SELECT ${values.join(', ')} FROM ${dialect.relation(files)}`
      return (await connection.query(sql)).rowsAffected ?? 0
    } finally {
      await Promise.allSettled([connection.query(`DROP TABLE IF EXISTS ${ddlName(files)}`)])
    }
  },
})
