import type { Publisher, PublishRequest, Spelling } from '@dvt/adapter-sdk'

import { lakehousePublisher } from '../lakehouse/publisher.ts'
import { textOption } from '../lakehouse/table-options.ts'
import { isTransactional, overwriting, sparkTableOptions } from './table-options.ts'

/** The catalog gives each column the trait `provider`: the table's format. A new table has `file_format`, else `defaultFormat`. */
export function sparkPublisher(spelling: Spelling, defaultFormat: string): Publisher {
  const held = ({ existingColumns }: PublishRequest): string | undefined => existingColumns[0]?.traits?.['provider']?.toString()
  // A table that is rebuilt stays in its format, unless the model names another.
  const wanted = (request: PublishRequest): string =>
    textOption(request.config, 'file_format') ?? (isTransactional(held(request)) ? held(request) : undefined) ?? defaultFormat
  return lakehousePublisher(spelling, {
    format(request) {
      const atomic = isTransactional(held(request) ?? defaultFormat)
      const statements = (table: string, select: string): string[] =>
        overwriting('static', `INSERT OVERWRITE TABLE ${table} ${select}`)
      // On plain files INSERT OVERWRITE deletes before it writes, so a failure would leave nothing. Two renames are safer.
      const overwrite = atomic ? { atomic, statements } : undefined
      return {
        commits: atomic,
        replaces: atomic && isTransactional(wanted(request)),
        merges: atomic,
        addsColumns: true,
        overwrite,
      }
    },
    stagingOptions: ` USING ${defaultFormat}`,
    hasOptions: (config) =>
      (textOption(config, 'file_format') ?? defaultFormat) !== defaultFormat || sparkTableOptions(config, '') !== '',
    createAs: (table, select, request, orReplace) =>
      `CREATE ${orReplace ? 'OR REPLACE ' : ''}TABLE ${spelling.relation(table)} USING ${wanted(request)}${sparkTableOptions(request.config, table.identifier)} AS ${select}`,
  })
}
