import { existsSync } from 'node:fs'

import type { Catalog, CatalogColumn } from '@dvt/adapter-sdk'

import { textLiteral } from './literals.ts'
import { sameName, sqliteNames } from './names.ts'
import { findSchema } from './schemas.ts'
import type { Session } from './session.ts'
import { settledColumn, sqliteColumn, type StorageClass } from './types.ts'

const { quote } = sqliteNames

export function sqliteCatalog(session: Session): Catalog {
  async function describeFrom(from: string): Promise<CatalogColumn[]> {
    const { columns } = await session.run(`SELECT * FROM ${from} LIMIT 0`)
    return columns.map(({ name, type }) => sqliteColumn(name, type ?? ''))
  }

  return {
    listSchemas: async () => session.files().map((file) => file.schema),

    async listRelations({ schema }) {
      const file = findSchema(session.files(), schema)
      if (!file || !existsSync(file.path)) return []
      const { rows } = await session.run(
        `SELECT name, type FROM ${quote(schema)}.sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!'`,
      )
      return rows.map(([name, type]) => ({ schema, identifier: String(name), kind: type === 'view' ? 'view' : 'table' }))
    },

    async columns({ schema, identifier }) {
      if (schema !== undefined && !sameName(schema, 'temp') && !existsSync(session.pathOf(schema))) return []
      const parts = schema === undefined ? [identifier] : [identifier, schema]
      const { rows } = await session.run(`SELECT name, "notnull" FROM pragma_table_xinfo(${parts.map(textLiteral).join(', ')})`)
      if (rows.length === 0) return []
      // The pragma calls a view's untyped column a BLOB, whereas a query tells its declared type.
      const columns = await describeFrom(parts.toReversed().map(quote).join('.'))
      return columns.map((column) => ({ ...column, nullable: !rows.some(([name, notNull]) => name === column.name && notNull) }))
    },

    describe: (sql) => describeFrom(`(\n${sql}\n)`),

    async settleColumns(from, columns) {
      const open = columns.filter((column) => column.unsettled)
      if (open.length === 0) return columns
      const scans = open.map(({ name }) => `group_concat(DISTINCT nullif(typeof(${quote(name)}), 'null'))`)
      const [found = []] = (await session.run(`SELECT ${scans.join(', ')} FROM ${from}`)).rows
      return columns.map((column) => {
        if (!column.unsettled) return column
        const classes = found[open.indexOf(column)]
        return settledColumn(column, typeof classes === 'string' ? (classes.split(',') as StorageClass[]) : [])
      })
    },

    // Rowids mostly count up from 1, and the largest is found without a scan. A view has none.
    async estimateRows({ schema = 'main', identifier }) {
      const table = `${quote(schema)}.${quote(identifier)}`
      const { rows } = await session
        .run(`SELECT (SELECT max(_rowid_) FROM ${table}) - (SELECT min(_rowid_) FROM ${table}) + 1`)
        .catch(() => ({ rows: [] }))
      return rows[0] && Number(rows[0][0])
    },
  }
}
