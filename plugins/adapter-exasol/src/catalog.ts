import { type Catalog, type Connection, quoteText } from '@dvt/adapter-sdk'

import { exasolColumn } from './types.ts'

/** Reads the system tables as they were last committed, without waiting for another session's DDL. */
const select = '/*snapshot execution*/ SELECT'

export function exasolCatalog(query: Connection['query']): Catalog {
  return {
    async listSchemas() {
      return (await query(`${select} schema_name FROM sys.exa_schemas`)).rows.map(([name]) => name ?? '')
    },
    async listRelations({ schema }) {
      const { rows } = await query(
        `${select} object_name, object_type FROM sys.exa_all_objects WHERE root_name = ${quoteText(schema)} AND object_type IN ('TABLE', 'VIEW')`,
      )
      return rows.map(([name, type]) => ({ schema, identifier: name ?? '', kind: type === 'VIEW' ? 'view' : 'table' }))
    },
    async columns({ schema = '', identifier }) {
      const { rows } = await query(
        `${select} column_name, column_type, column_is_nullable, column_comment FROM sys.exa_all_columns
         WHERE column_schema = ${quoteText(schema)} AND column_table = ${quoteText(identifier)} ORDER BY column_ordinal_position`,
      )
      return rows.map(([name, type, nullable, comment]) => ({
        ...exasolColumn(name ?? '', type ?? ''),
        nullable: nullable !== 'false',
        ...(comment && { comment }),
      }))
    },
    async estimateRows({ schema = '', identifier }) {
      const { rows } = await query(
        `${select} table_row_count FROM sys.exa_all_tables WHERE table_schema = ${quoteText(schema)} AND table_name = ${quoteText(identifier)}`,
      )
      return rows[0]?.[0] ? Number(rows[0][0]) : undefined
    },
  }
}
