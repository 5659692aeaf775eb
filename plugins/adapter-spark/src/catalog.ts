import { sparkColumn } from '@dvt/adapter-kit'
import { type Catalog, type CatalogColumn, type Connection, DvtError, type Row } from '@dvt/adapter-sdk'

import { dialect } from './dialect.ts'

function column([name, type, comment]: Row): CatalogColumn {
  return { name: name ?? '', ...sparkColumn(type ?? ''), ...(comment && { comment }) }
}

export function sparkCatalog(query: Connection['query']): Catalog {
  async function rowsIfAny(sql: string): Promise<readonly Row[]> {
    try {
      return (await query(sql)).rows
    } catch (error) {
      if (error instanceof DvtError && error.code === 'DVT402') return []
      throw error
    }
  }

  return {
    listSchemas: async () => (await query('SHOW SCHEMAS')).rows.map(([name]) => name ?? ''),
    async listRelations(schema) {
      const list = async (what: string): Promise<string[]> =>
        (await rowsIfAny(`SHOW ${what} IN ${dialect.names.quoteIfNeeded(schema.schema)}`)).flatMap(([, name, temporary]) =>
          name && temporary !== 'true' ? [name] : [],
        )
      const names = await list('TABLES')
      const views = new Set(names.length > 0 ? await list('VIEWS') : [])
      return names.map((identifier) => ({ ...schema, identifier, kind: views.has(identifier) ? 'view' : 'table' }))
    },
    async columns(relation) {
      const rows = await rowsIfAny(`DESCRIBE TABLE EXTENDED ${dialect.relation(relation)}`)
      // The columns end at a blank line or a heading, neither of which has a type.
      const end = rows.findIndex(([, type]) => !type)
      const provider = rows.slice(end).findLast(([name]) => name === 'Provider')?.[1] ?? 'hive'
      return rows.slice(0, end < 0 ? undefined : end).map((row) => ({ ...column(row), traits: { provider } }))
    },
    describe: async (sql) => (await query(`DESCRIBE QUERY ${sql}`)).rows.map(column),
  }
}
