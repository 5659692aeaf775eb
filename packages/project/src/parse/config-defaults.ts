import type { Dict } from '../data.ts'
import type { NodeConfig } from '../manifest/config.ts'
import type { ManifestNode } from '../manifest/nodes.ts'

function buildable(materialized: string, more?: Dict): NodeConfig {
  return {
    enabled: true,
    alias: null,
    schema: null,
    database: null,
    tags: [],
    meta: {},
    group: null,
    materialized,
    incremental_strategy: null,
    batch_size: null,
    lookback: 1,
    begin: null,
    persist_docs: {},
    'post-hook': [],
    'pre-hook': [],
    quoting: {},
    column_types: {},
    full_refresh: null,
    unique_key: null,
    on_schema_change: 'ignore',
    on_configuration_change: 'apply',
    grants: {},
    packages: [],
    docs: { show: true, node_color: null },
    contract: { enforced: false, alias_types: true },
    event_time: null,
    concurrent_batches: null,
    ...more,
  }
}

export const snapshotColumns = {
  dbt_valid_to: null,
  dbt_valid_from: null,
  dbt_scd_id: null,
  dbt_updated_at: null,
  dbt_is_deleted: null,
}

export function defaultConfig(type: ManifestNode['resource_type']): NodeConfig {
  switch (type) {
    case 'model':
      return buildable('view', { access: 'protected', freshness: null })
    case 'seed':
      return buildable('seed', { delimiter: ',', quote_columns: null })
    case 'snapshot':
      return buildable('snapshot', {
        strategy: null,
        target_schema: null,
        target_database: null,
        updated_at: null,
        check_cols: null,
        snapshot_meta_column_names: snapshotColumns,
        dbt_valid_to_current: null,
      })
    case 'analysis':
    case 'operation':
      return buildable('view')
    case 'test':
      return {
        enabled: true,
        alias: null,
        schema: 'dbt_test__audit',
        database: null,
        tags: [],
        meta: {},
        group: null,
        materialized: 'test',
        severity: 'ERROR',
        store_failures: null,
        store_failures_as: null,
        where: null,
        limit: null,
        fail_calc: 'count(*)',
        warn_if: '!= 0',
        error_if: '!= 0',
      }
  }
}
