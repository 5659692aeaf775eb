import { type Catalog, type CatalogColumn, quoteText, type RelationName, type Row } from '@dvt/adapter-sdk'

import { duckdbDialect } from './dialect.ts'
import { duckdbColumn } from './types.ts'

const is = (column: string, name: string): string => `lower(${column}) = lower(${quoteText(name)})`

const relations = `(SELECT database_name, schema_name, table_name, 'table' AS kind, estimated_size FROM duckdb_tables()
  UNION ALL SELECT database_name, schema_name, view_name, 'view', NULL FROM duckdb_views() WHERE NOT internal)`

export function duckdbCatalog(own: string, fetch: (sql: string) => Promise<readonly Row[]>): Catalog {
  /** A name with no schema is a temporary table, or else in `main`. */
  function find({ database = own, schema, identifier }: RelationName): Promise<readonly Row[]> {
    const place = `${is('database_name', database)} AND ${is('schema_name', schema ?? 'main')}`
    return fetch(`SELECT * FROM ${relations} WHERE ${is('table_name', identifier)}
      AND (${place}${schema === undefined ? " OR database_name = 'temp'" : ''}) ORDER BY database_name <> 'temp'`)
  }

  async function describe(subject: string): Promise<CatalogColumn[]> {
    const rows = await fetch(`DESCRIBE ${subject}`)
    return rows.map(([name, type, nullable]) => ({ ...duckdbColumn(String(name), String(type)), nullable: nullable !== 'NO' }))
  }

  return {
    async listSchemas(database = own) {
      return (await fetch(`SELECT schema_name FROM duckdb_schemas() WHERE ${is('database_name', database)}`)).map(String)
    },
    async listRelations({ database = own, schema }) {
      const rows = await fetch(
        `SELECT * FROM ${relations} WHERE ${is('database_name', database)} AND ${is('schema_name', schema)}`,
      )
      return rows.map((row) => ({ database, schema, identifier: String(row[2]), kind: row[3] === 'view' ? 'view' : 'table' }))
    },
    async columns(relation, options) {
      const [found] = await find(relation)
      if (!found) return []
      const [database = '', schema = '', identifier = ''] = found.map(String)
      const columns = await describe(duckdbDialect.relation({ database, schema, identifier }))
      if (!options?.comments) return columns
      // duckdb_columns() binds every built-in view first, which is slow.
      const comments = await fetch(`SELECT column_name, comment FROM duckdb_columns() WHERE database_name = ${quoteText(database)}
        AND schema_name = ${quoteText(schema)} AND table_name = ${quoteText(identifier)} AND comment IS NOT NULL`)
      return columns.map((column) => ({ ...column, comment: comments.find(([name]) => name === column.name)?.[1] ?? undefined }))
    },
    describe: (sql) => describe(`SELECT * FROM (${sql}\n)`),
    async estimateRows(relation) {
      const size = (await find(relation))[0]?.[4]
      return size ? Number(size) : undefined
    },
  }
}
