import { listOption, sparkTableOptions, textOption } from '@dvt/adapter-kit'
import type { ModelConfig } from '@dvt/adapter-sdk'

export function formatOf(config: ModelConfig): string {
  return textOption(config, 'file_format') ?? 'delta'
}

/** What follows a table's name and columns. */
export function tableOptions(config: ModelConfig, identifier: string): string {
  const keys = listOption(config, 'liquid_clustered_by')
  const clustering =
    keys.length > 0 ? ` cluster by (${keys.join(', ')})` : config['auto_liquid_cluster'] === true ? ' cluster by auto' : ''
  return ` using ${formatOf(config)}${clustering}${sparkTableOptions(config, identifier)}`
}
