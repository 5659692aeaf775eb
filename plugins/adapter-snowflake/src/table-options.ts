import { listOption } from '@dvt/adapter-kit'
import type { ModelConfig } from '@dvt/adapter-sdk'

/** As in dbt, a table is transient unless its config says otherwise. */
export function tableWord(config: ModelConfig): string {
  return config['transient'] === false ? 'table' : 'transient table'
}

export function clustering(config: ModelConfig): string {
  const keys = listOption(config, 'cluster_by')
  return keys.length > 0 ? ` cluster by (${keys.join(', ')})` : ''
}

/** Rows that arrive in the key's order need no reclustering. */
export function inClusterOrder(select: string, config: ModelConfig): string {
  const keys = listOption(config, 'cluster_by')
  return keys.length > 0 ? `select * from (\n${select}\n) order by ${keys.join(', ')}` : select
}
