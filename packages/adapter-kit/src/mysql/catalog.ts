import type { Catalog, CatalogColumn, Connection, RelationName } from '@dvt/adapter-sdk'

import { serverErrorNumber } from './errors.ts'
import { textLiteral } from './literals.ts'
import { mysqlNames } from './names.ts'
import { mysqlColumn, usualScale } from './types.ts'

const { quote } = mysqlNames

/** No database selected, unknown database, unknown table. */
const missing = new Set<number | undefined>([1046, 1049, 1146])

function qualified({ schema, identifier }: RelationName): string {
  return schema === undefined ? quote(identifier) : `${quote(schema)}.${quote(identifier)}`
}

/** The scale nearest the usual one at which DuckDB's 38 digits hold every value. */
function settled(column: CatalogColumn, wholeDigits: number, places: number): CatalogColumn {
  const { unsettled: _, ...rest } = column
  if (wholeDigits + places > 38) {
    return { ...rest, inexact: `its values need ${wholeDigits + places} digits, and DuckDB's decimals have 38` }
  }
  return { ...rest, type: { kind: 'decimal', precision: 38, scale: Math.max(places, Math.min(usualScale, 38 - wholeDigits)) } }
}

export function mysqlCatalog(query: Connection['query']): Catalog {
  const show = (sql: string): Promise<string[][]> =>
    query(sql).then(
      // MySQL 8 sends some of these columns as binary strings.
      ({ columns, rows }) =>
        rows.map((row) =>
          row.map((value, index) =>
            columns[index]?.type.kind === 'bytes' ? Buffer.from(value ?? '', 'hex').toString() : (value ?? ''),
          ),
        ),
      (error: unknown) => {
        if (missing.has(serverErrorNumber(error))) return []
        throw error
      },
    )

  return {
    async listSchemas() {
      return (await show('SHOW DATABASES')).flat()
    },

    async listRelations({ schema }) {
      const rows = await show(`SHOW FULL TABLES FROM ${quote(schema)}`)
      return rows.map(([identifier = '', kind]) => ({ schema, identifier, kind: kind?.endsWith('VIEW') ? 'view' : 'table' }))
    },

    // Unlike information_schema, SHOW finds temporary tables, and follows the server's rule for the case of names.
    async columns(relation) {
      const rows = await show(`SHOW FULL COLUMNS FROM ${qualified(relation)}`)
      // The server adds this key by itself under sql_generate_invisible_primary_key.
      const own = rows.filter(([name, , , , , , extra]) => !(name === 'my_row_id' && extra?.includes('INVISIBLE')))
      return own.map(([name = '', declared = '', collation, nullable, , , , , comment]) =>
        mysqlColumn({ name, declared, collation, nullable: nullable === 'YES', comment }),
      )
    },

    async describe(sql) {
      return (await query(`SELECT * FROM (\n${sql}\n) AS described LIMIT 0`)).columns
    },

    async settleColumns(from, columns) {
      const open = columns.filter((column) => column.unsettled)
      if (open.length === 0) return columns
      const probes = open.flatMap(({ name }) => [
        `MAX(LENGTH(TRIM(LEADING '0' FROM SUBSTRING_INDEX(ABS(${quote(name)}), '.', 1))))`,
        `MAX(LENGTH(TRIM(TRAILING '0' FROM SUBSTRING_INDEX(${quote(name)}, '.', -1))))`,
      ])
      const [found = []] = (await query(`SELECT ${probes.join(', ')} FROM ${from}`)).rows
      return columns.map((column) => {
        const index = open.indexOf(column)
        return index < 0 ? column : settled(column, Number(found[2 * index]), Number(found[2 * index + 1]))
      })
    },

    async estimateRows({ schema, identifier }) {
      const inSchema = schema === undefined ? 'DATABASE()' : textLiteral(schema)
      const { rows } = await query(
        `SELECT table_rows FROM information_schema.tables WHERE table_schema = ${inSchema} AND table_name = ${textLiteral(identifier)}`,
      )
      const estimate = rows[0]?.[0]
      return estimate ? Number(estimate) : undefined
    },
  }
}
