import type { ModelConfig } from '@dvt/adapter-sdk'

import { listOption, mappingOption, textOption } from '../lakehouse/table-options.ts'
import { sparkString } from './literals.ts'

/** Formats whose commits are atomic, and that have MERGE and CREATE OR REPLACE. */
export function isTransactional(format: unknown): boolean {
  return typeof format === 'string' && ['delta', 'iceberg'].includes(format.toLowerCase())
}

function pairs(keyword: string, entries: readonly (readonly [string, string])[]): string[] {
  if (entries.length === 0) return []
  return [`${keyword} (${entries.map(([key, value]) => `${sparkString(key)} = ${sparkString(value)}`).join(', ')})`]
}

/** The clauses that dbt-spark's configs give a table, apart from USING. `identifier` names its folder under `location_root`. */
export function sparkTableOptions(config: ModelConfig, identifier: string): string {
  const [partitions, clusters] = [listOption(config, 'partition_by'), listOption(config, 'clustered_by')]
  const [buckets, root] = [textOption(config, 'buckets'), textOption(config, 'location_root')]
  const clauses = [
    ...pairs('options', mappingOption(config, 'options')),
    ...(partitions.length > 0 ? [`partitioned by (${partitions.join(', ')})`] : []),
    ...(clusters.length > 0 && buckets ? [`clustered by (${clusters.join(', ')}) into ${buckets} buckets`] : []),
    ...(root ? [`location ${sparkString(`${root.replace(/\/$/, '')}/${identifier}`)}`] : []),
    ...pairs('tblproperties', mappingOption(config, 'tblproperties')),
  ]
  return clauses.map((clause) => ` ${clause}`).join('')
}

/** Static mode empties the whole table. Dynamic mode replaces only the partitions that get rows. */
export function overwriting(mode: 'static' | 'dynamic', insert: string): string[] {
  return [`set spark.sql.sources.partitionOverwriteMode = ${mode}`, insert, 'reset spark.sql.sources.partitionOverwriteMode']
}
