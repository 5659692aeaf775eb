import { lakehousePublisher } from '@dvt/adapter-kit'
import type { Publisher, Spelling, TargetColumn } from '@dvt/adapter-sdk'

import { tableOptions } from './table-options.ts'

const columnMapping = { 'delta.columnMapping.mode': 'name' }

/** Delta takes these characters in a column's name only with column mapping. */
const needsMapping = (columns: readonly TargetColumn[]): boolean => columns.some(({ name }) => /[ ,;{}()\n\t=]/.test(name))

/** Spark's own publisher would SET a property that a SQL warehouse does not offer. */
export function databricksPublisher(spelling: Spelling): Publisher {
  const overwrite = {
    atomic: true,
    statements: (table: string, select: string) => [`INSERT INTO ${table} REPLACE WHERE true ${select}`],
  }
  const publisher = lakehousePublisher(spelling, {
    format({ existingColumns }) {
      const delta = /^delta$/i.test(existingColumns[0]?.traits?.['provider']?.toString() ?? 'delta')
      return { commits: delta, replaces: delta, merges: delta, addsColumns: true, overwrite: delta ? overwrite : undefined }
    },
    // In hive_metastore on S3 a Delta table cannot be renamed, so the staging table never becomes the model's.
    hasOptions: () => true,
    createAs(table, select, { config, columns }, orReplace) {
      const options = needsMapping(columns)
        ? { ...config, tblproperties: Object.assign({ ...columnMapping }, config['tblproperties']) }
        : config
      return `CREATE ${orReplace ? 'OR REPLACE ' : ''}TABLE ${spelling.relation(table)}${tableOptions(options, table.identifier)} AS ${select}`
    },
  })
  return {
    ...publisher,
    createStaging(request) {
      const { relation, statements } = publisher.createStaging(request)
      const options = tableOptions(needsMapping(request.columns) ? { tblproperties: columnMapping } : {}, '')
      return { relation, statements: statements.map((sql) => sql + options) }
    },
  }
}
