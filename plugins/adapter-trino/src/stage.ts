import { pathToFileURL } from 'node:url'

import { stagedFileType, stageRoute, trinoDialect, trinoFromText, trinoStagedValue, trinoType } from '@dvt/adapter-kit'
import { type LoadRoute, quoteText, type RouteContext } from '@dvt/adapter-sdk'

import type { TrinoConnection } from './connection.ts'
import { requireTypesKept } from './kept-types.ts'
import type { Profile } from './profile.ts'

const { names, relation } = trinoDialect

/** Only the Hive connector can make a table of files that are already there. */
async function stageCatalog({ profile, connection }: RouteContext<Profile, TrinoConnection>): Promise<string | undefined> {
  const hives = [...(await connection.catalog.connectors())].flatMap(([name, connector]) => (connector === 'hive' ? [name] : []))
  const named = hives.find((name) => name === names.fold(profile.stage_catalog ?? profile.database))
  return named ?? (profile.stage_catalog === undefined && hives.length === 1 ? hives[0] : undefined)
}

const noCatalog = {
  message: 'The stage route needs a Hive catalog to read the files through, and cannot tell which to use.',
  fix: "Set stage_catalog to one of Trino's Hive catalogs, or set load_method: insert.",
}

const route = stageRoute<Profile, TrinoConnection>({
  encode: trinoStagedValue,
  check: async (context) => ((await stageCatalog(context)) ? undefined : noCatalog),
  async copy({ type, folder }, context) {
    const { profile, connection, staging, columns } = context
    await requireTypesKept(context)
    const [database = '', schema] = [await stageCatalog(context), profile.stage_schema ?? profile.schema]
    if (!(await connection.catalog.listSchemas(database)).includes(names.fold(schema))) {
      await connection.query(`CREATE SCHEMA IF NOT EXISTS ${names.quoteIfNeeded(database)}.${names.quoteIfNeeded(schema)}`)
    }
    const files = relation({ database, schema, identifier: staging.identifier.replace(/.$/, 't') })
    const fields = columns.map((column, index) => `c${index} ${trinoType(stagedFileType(column.type))}`)
    const location = type === 'filesystem' && !folder.startsWith('file:') ? pathToFileURL(folder).href : folder
    await connection.query(
      `CREATE TABLE ${files} (${fields.join(', ')}) WITH (format = 'PARQUET', external_location = ${quoteText(location)})`,
    )
    try {
      const values = columns.map((column, index) => trinoFromText(`c${index}`, column.type))
      // Hive cannot spell every column's name, so the files are read by position.
      const properties = { [`${database}.parquet_use_column_names`]: 'false' }
      const inserted = await connection.query(`INSERT INTO ${relation(staging)} SELECT ${values.join(', ')} FROM ${files}`, {
        properties,
      })
      return inserted.rowsAffected ?? 0
    } finally {
      await Promise.allSettled([connection.query(`DROP TABLE ${files}`)])
    }
  },
})

export const stage: LoadRoute<Profile, TrinoConnection> = { ...route, byDefault: (profile) => profile.stage !== undefined }
