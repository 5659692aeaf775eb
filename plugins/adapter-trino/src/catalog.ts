import { trinoColumn, trinoDialect } from '@dvt/adapter-kit'
import { type Catalog, type Connection, DvtError, quoteText, type RelationKind, type Row } from '@dvt/adapter-sdk'

export interface TrinoCatalog extends Catalog {
  /** Each catalog's connector: `iceberg`, `hive`. */
  connectors(): Promise<ReadonlyMap<string, string>>
}

const kinds: Readonly<Record<string, RelationKind>> = { VIEW: 'view', 'MATERIALIZED VIEW': 'materialized_view' }

export function trinoCatalog(
  query: Connection['query'],
  home: { readonly database: string; readonly schema: string },
): TrinoCatalog {
  const { names } = trinoDialect
  const named = (name: string): string => quoteText(names.fold(name))
  const rowsOf = async (sql: string): Promise<readonly Row[]> => (await query(sql)).rows
  let known: ReadonlyMap<string, string> | undefined

  async function connectors(): Promise<ReadonlyMap<string, string>> {
    known ??= new Map(
      (await rowsOf('SELECT catalog_name, connector_name FROM system.metadata.catalogs')).map(([name, connector]) => [
        name ?? '',
        connector ?? '',
      ]),
    )
    return known
  }

  return {
    connectors,
    async listSchemas(database = home.database) {
      return (await rowsOf(`SHOW SCHEMAS FROM ${names.quoteIfNeeded(database)}`)).map(([name]) => name ?? '')
    },
    async listRelations(schema) {
      const { database = home.database } = schema
      const tables = `SELECT table_name, table_type FROM ${names.quoteIfNeeded(database)}.information_schema.tables
        WHERE table_schema = ${named(schema.schema)}`
      // information_schema calls a materialized view a table.
      const views = `SELECT name, 'MATERIALIZED VIEW' FROM system.metadata.materialized_views
        WHERE catalog_name = ${named(database)} AND schema_name = ${named(schema.schema)}`
      const rows = await rowsOf(`SELECT table_name, max(table_type) FROM (${tables} UNION ALL ${views}) GROUP BY 1`)
      return rows.map(([name, type]) => ({ ...schema, identifier: name ?? '', kind: kinds[type ?? ''] ?? 'table' }))
    },
    async columns({ database = home.database, schema = home.schema, identifier }) {
      // information_schema would hide a table that cannot be read, so that it seemed free to create.
      const rows = await rowsOf(`SHOW COLUMNS FROM ${trinoDialect.relation({ database, schema, identifier })}`).catch(
        (error: unknown) => {
          if (error instanceof DvtError && error.code === 'DVT402' && !error.message.startsWith('Catalog ')) return []
          throw error
        },
      )
      const traits = { connector: (await connectors()).get(names.fold(database)) ?? '' }
      return rows.map(([name, type, , comment]) => ({
        name: name ?? '',
        ...trinoColumn(type ?? ''),
        traits,
        ...(comment && { comment }),
      }))
    },
  }
}
