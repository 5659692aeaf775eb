import { listOption, mappingOption, textOption } from '@dvt/adapter-kit'
import type { ModelConfig } from '@dvt/adapter-sdk'

import { quoteString } from './literals.ts'

const listed = (keyword: string, items: readonly string[]): string => (items.length > 0 ? `${keyword} (${items.join(', ')})` : '')

function partitioning(config: ModelConfig): string {
  const columns = listOption(config, 'partition_by')
  const type = textOption(config, 'partition_type') ?? 'RANGE'
  if (columns.length === 0) return ''
  if (type.toLowerCase() === 'expr') return `PARTITION BY ${columns.join(', ')}`
  return `${listed(`PARTITION BY ${type}`, columns)} (${listOption(config, 'partition_by_init').join(', ')})`
}

/** What follows a table's columns. With a `primaryKey`, an INSERT replaces the rows that have its keys. */
export function tableOptions(config: ModelConfig, primaryKey: readonly string[] = []): string {
  const model = (textOption(config, 'table_type') ?? 'DUPLICATE').toUpperCase()
  const buckets = textOption(config, 'buckets')
  const hashed = listOption(config, 'distributed_by')
  const keys = primaryKey.length > 0 ? primaryKey : listOption(config, 'keys')
  const unique = primaryKey.length > 0 || model !== 'DUPLICATE'
  // Only a table that keeps duplicates can be distributed at random.
  const distribution =
    listed('DISTRIBUTED BY HASH', hashed.length === 0 && unique ? keys : hashed) || (buckets && 'DISTRIBUTED BY RANDOM')
  const clauses = [
    listed(`${primaryKey.length > 0 ? 'PRIMARY' : model} KEY`, keys),
    partitioning(config),
    distribution,
    buckets && `BUCKETS ${buckets}`,
    listed('ORDER BY', listOption(config, 'order_by')),
  ]
  return [...clauses, properties(config)].map((clause) => (clause ? ` ${clause}` : '')).join('')
}

export function properties(config: ModelConfig): string {
  return listed(
    'PROPERTIES',
    mappingOption(config, 'properties').map((pair) => pair.map(quoteString).join(' = ')),
  )
}
