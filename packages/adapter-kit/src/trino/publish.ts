import type { Publisher, Spelling } from '@dvt/adapter-sdk'

import { lakehousePublisher, type TableFormat } from '../lakehouse/publisher.ts'
import { trinoProperties } from './native.ts'

const files: TableFormat = { commits: false, replaces: false, merges: false, addsColumns: true }

const connectors: Readonly<Record<string, TableFormat>> = {
  iceberg: { commits: true, replaces: true, merges: true, addsColumns: true },
  delta_lake: { commits: true, replaces: false, merges: true, addsColumns: true },
  hive: files,
  memory: { ...files, addsColumns: false },
}

/** Behind any other connector is some database, whose table may have indexes and grants worth keeping. */
const database: TableFormat = {
  ...files,
  overwrite: { atomic: false, statements: (table, select) => [`DELETE FROM ${table}`, `INSERT INTO ${table} ${select}`] },
}

/** The catalog gives each column the trait `connector`. */
export function trinoPublisher(spelling: Spelling): Publisher {
  const publisher = lakehousePublisher(spelling, {
    format: ({ existingColumns }) => connectors[String(existingColumns[0]?.traits?.['connector'])] ?? database,
    hasOptions: (config) => trinoProperties(config) !== '',
    createAs: (table, select, { config }, orReplace) =>
      `CREATE ${orReplace ? 'OR REPLACE ' : ''}TABLE ${spelling.relation(table)}${trinoProperties(config)} AS ${select}`,
  })
  // The catalog quotes a row's fields only where it must.
  const bare = (type: string): string => type.replaceAll('"', '')
  return {
    ...publisher,
    hasType: (column, type) => publisher.hasType({ ...column, nativeType: bare(column.nativeType) }, bare(type)),
  }
}
