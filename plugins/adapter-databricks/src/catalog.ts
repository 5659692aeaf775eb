import { sparkColumn } from '@dvt/adapter-kit'
import { type Catalog, type CatalogColumn, type Connection, DvtError, type RelationKind, type Row } from '@dvt/adapter-sdk'

import { dialect } from './dialect.ts'

function column([name, type, comment]: Row): CatalogColumn {
  return { name: name ?? '', ...sparkColumn(type ?? ''), ...(comment && { comment }) }
}

/** SHOW and DESCRIBE work in hive_metastore too, which has no information_schema. */
export function databricksCatalog(query: Connection['query']): Catalog {
  const { quoteIfNeeded } = dialect.names

  async function rowsIfAny(sql: string): Promise<readonly Row[]> {
    try {
      return (await query(sql)).rows
    } catch (error) {
      if (error instanceof DvtError && error.code === 'DVT402') return []
      throw error
    }
  }

  /** SHOW VIEWS takes only a schema of the current catalog. */
  async function viewKinds(database: string | undefined, schema: string): Promise<Map<unknown, RelationKind>> {
    const current = (await query('SELECT current_catalog()')).rows[0]?.[0] ?? ''
    const elsewhere = database !== undefined && database.toLowerCase() !== current.toLowerCase()
    if (elsewhere) await query(`USE CATALOG ${quoteIfNeeded(database)}`)
    try {
      const views = await rowsIfAny(`SHOW VIEWS IN ${quoteIfNeeded(schema)}`)
      return new Map(views.map(([, name, , materialized]) => [name, materialized === 'true' ? 'materialized_view' : 'view']))
    } finally {
      if (elsewhere) await query(`USE CATALOG ${quoteIfNeeded(current)}`)
    }
  }

  return {
    listSchemas: async (database) =>
      (await query(`SHOW SCHEMAS${database ? ` IN ${quoteIfNeeded(database)}` : ''}`)).rows.map(([name]) => name ?? ''),
    async listRelations(schema) {
      const tables = await rowsIfAny(
        `SHOW TABLES IN ${[schema.database ?? [], schema.schema].flat().map(quoteIfNeeded).join('.')}`,
      )
      const names = tables.flatMap(([, name, temporary]) => (name && temporary !== 'true' ? [name] : []))
      const views = names.length > 0 ? await viewKinds(schema.database, schema.schema) : undefined
      return names.map((identifier) => ({ ...schema, identifier, kind: views?.get(identifier) ?? 'table' }))
    },
    async columns(relation) {
      const rows = await rowsIfAny(`DESCRIBE TABLE EXTENDED ${dialect.relation(relation)}`)
      // The columns end at a blank line or a heading, neither of which has a type.
      const end = rows.findIndex(([, type]) => !type)
      const provider = rows.slice(end).findLast(([name]) => name === 'Provider')?.[1] ?? 'delta'
      return rows.slice(0, end < 0 ? undefined : end).map((row) => ({ ...column(row), traits: { provider } }))
    },
    describe: async (sql) => (await query(`DESCRIBE QUERY ${sql}`)).rows.map(column),
  }
}
