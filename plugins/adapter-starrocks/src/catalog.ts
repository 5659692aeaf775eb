import { type Catalog, type Connection, DvtError, informationSchemaCatalog } from '@dvt/adapter-sdk'

import { dialect } from './dialect.ts'
import { quoteString } from './literals.ts'
import { starrocksColumn } from './types.ts'

export function starrocksCatalog(query: Connection['query']): Catalog {
  const standard = informationSchemaCatalog({ dialect, query, column: ({ dataType }) => starrocksColumn('', dataType) })
  return {
    listSchemas: (database) => standard.listSchemas(database),
    async listRelations(schema) {
      const relations = await standard.listRelations(schema)
      if (relations.every(({ kind }) => kind !== 'view')) return relations
      // information_schema.tables calls a materialized view a view.
      const { rows } = await query(
        `SELECT table_name FROM information_schema.materialized_views WHERE table_schema = ${quoteString(schema.schema)}`,
      )
      return relations.map((found) =>
        rows.some(([name]) => name === found.identifier) ? { ...found, kind: 'materialized_view' } : found,
      )
    },
    async columns(relation) {
      try {
        const result = await query(`SHOW FULL COLUMNS FROM ${dialect.relation(relation)}`)
        const [name, type, nullable, comment] = ['Field', 'Type', 'Null', 'Comment'].map((title) =>
          result.columns.findIndex((column) => column.name === title),
        )
        return result.rows.map((row) => {
          const [field = '', declared = '', allowsNull, text] = [name, type, nullable, comment].map(
            (index) => row[index ?? -1] ?? undefined,
          )
          return { ...starrocksColumn(field, declared), nullable: allowsNull !== 'NO', ...(text && { comment: text }) }
        })
      } catch (error) {
        if (error instanceof DvtError && error.code === 'DVT402') return []
        throw error
      }
    },
  }
}
