import { type Catalog, type Connection, engineError, type RelationInfo, type RelationName, type Row } from '@dvt/adapter-sdk'

import { redshiftText as text } from './literals.ts'
import { redshiftColumn } from './types.ts'

const classes = 'pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace'

const isRelation = ({ schema, identifier }: RelationName): string =>
  `c.relname = ${text(identifier)} AND ${schema === undefined ? 'pg_table_is_visible(c.oid)' : `n.nspname = ${text(schema)}`}`

/** Each query reads either the leader's catalog or one system view, since Redshift cannot join the two. */
export function redshiftCatalog(connected: string, query: Connection['query']): Catalog {
  async function rows(database: string | undefined, sql: string): Promise<readonly Row[]> {
    if (database === undefined || database.toLowerCase() === connected.toLowerCase()) return (await query(sql)).rows
    const fix = 'Add an output for that database to profiles.yml, and name it as the connection or target.'
    throw engineError('missing-relation', `Database '${database}' was asked for, and this connection is to '${connected}'.`, {
      fix,
    })
  }

  async function materialized(schema: string): Promise<string[]> {
    const where = `trim(database_name) = ${text(connected)} AND trim(schema_name) = ${text(schema)}`
    return (await rows(connected, `SELECT trim(name) FROM svv_mv_info WHERE ${where}`)).map(String)
  }

  /** Deepest first, so that they can be dropped in this order. */
  async function dependentViews(relation: RelationName): Promise<readonly RelationInfo[]> {
    const readers = await rows(
      relation.database,
      `SELECT DISTINCT vn.nspname, v.relname FROM ${classes} JOIN pg_depend d ON d.refobjid = c.oid
      JOIN pg_rewrite r ON r.oid = d.objid JOIN pg_class v ON v.oid = r.ev_class JOIN pg_namespace vn ON vn.oid = v.relnamespace
      WHERE ${isRelation(relation)} AND v.oid <> c.oid ORDER BY 1, 2`,
    )
    const found = new Map<string, RelationInfo>()
    for (const [schema = '', identifier = ''] of readers.map((row) => row.map(String))) {
      const kind = (await materialized(schema)).includes(identifier) ? 'materialized_view' : 'view'
      const view = { database: connected, schema, identifier, kind } as const
      for (const each of [...(await dependentViews(view)), view]) found.set(JSON.stringify(each), each)
    }
    return [...found.values()]
  }

  return {
    dependentViews,
    listSchemas: async (database) => (await rows(database, 'SELECT nspname FROM pg_namespace')).map(String),
    async listRelations({ database, schema }) {
      const tables = await rows(database, `SELECT table_name, table_type FROM svv_tables WHERE table_schema = ${text(schema)}`)
      const stored = await materialized(schema)
      return tables.map(([name, type]) => {
        const kind = type === 'VIEW' ? 'view' : type === 'EXTERNAL TABLE' ? 'external' : 'table'
        return {
          database: connected,
          schema,
          identifier: String(name),
          kind: stored.includes(String(name)) ? 'materialized_view' : kind,
        }
      })
    },
    async columns(relation) {
      let found = await rows(
        relation.database,
        `SELECT attname, format_type(atttypid, atttypmod), attnotnull, col_description(c.oid, attnum)
        FROM ${classes} JOIN pg_attribute ON attrelid = c.oid
        WHERE ${isRelation(relation)} AND c.relkind IN ('r', 'v') AND attnum > 0 AND NOT attisdropped ORDER BY attnum`,
      )
      // Late-binding views and external tables are not in pg_attribute.
      if (found.length === 0 && relation.schema !== undefined) {
        const listed = await rows(
          connected,
          `SELECT column_name, data_type, character_maximum_length, numeric_precision, numeric_scale FROM svv_columns
          WHERE table_schema = ${text(relation.schema)} AND table_name = ${text(relation.identifier)} ORDER BY ordinal_position`,
        )
        found = listed.map(([name = null, type, length, precision, scale]) => {
          const size = /^(numeric|decimal)$/.test(String(type)) ? precision && `${precision},${scale}` : length
          return [name, size && !type?.includes('(') ? `${type}(${size})` : String(type)]
        })
      }
      return found.map(([name, type, notNull, comment]) => ({
        ...redshiftColumn(String(name), String(type)),
        nullable: notNull !== 'true',
        ...(comment && { comment }),
      }))
    },
    describe: async (sql) => (await query(`SELECT * FROM (${sql}\n) AS described LIMIT 0`)).columns,
  }
}
