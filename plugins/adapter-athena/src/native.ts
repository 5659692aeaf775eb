import { badOption, listOption, trinoDialect } from '@dvt/adapter-kit'
import {
  DvtError,
  type IncrementalStrategy,
  type ModelConfig,
  type NativeSql,
  quoteText,
  snapshotMerges,
  standardStrategies,
} from '@dvt/adapter-sdk'

import { backticked, ddlName, ddlType, withFiles } from './ddl.ts'
import { isIceberg, tableProperties } from './table-options.ts'

function requireIceberg(config: ModelConfig, what: string): void {
  if (!isIceberg(config)) throw badOption('table_type', 'hive', `iceberg, which ${what} needs`)
}

/** Drops the partitions that the new rows fall in. As in dbt-athena, a table with no partitions is appended to. */
const insertOverwrite: IncrementalStrategy = async (request) => {
  const { target, source, config } = request
  if (isIceberg(config)) throw badOption('incremental_strategy', 'insert_overwrite', 'append or merge on an Iceberg table')
  const keys = listOption(config, 'partitioned_by')
  if (keys.length === 0) return standardStrategies.append(request)
  const values = keys.map((key) => `cast(${trinoDialect.names.quote(key)} as varchar)`)
  const { rows } = await request.query(`select distinct ${values.join(', ')} from ${source.sql}`)
  if (rows.length > 100) {
    const message = `The new rows fall in ${rows.length} partitions, and one INSERT writes 100 at most.`
    throw new DvtError({ code: 'DVT401', message, fix: 'Build fewer partitions in each run.' })
  }
  const drops = rows.map((row) => {
    const partition = row.map((value) => value || '__HIVE_DEFAULT_PARTITION__')
    const spec = keys.map((key, index) => `${backticked(key)} = '${partition[index]?.replaceAll(/['\\]/g, '\\$&')}'`)
    return `alter table ${ddlName(target.name)} drop if exists partition (${spec.join(', ')})${withFiles({ table: target.name, partition })}`
  })
  return [...drops, ...standardStrategies.append(request)]
}

export const athenaNative: NativeSql = {
  ...trinoDialect.native,
  createSchema: ({ name }) => [`create schema if not exists ${backticked(name.schema ?? name.identifier)}`],
  dropSchema: ({ name }) => [`drop schema if exists ${backticked(name.schema ?? name.identifier)} cascade`],
  createTableAs: ({ relation, sql, config }) => [
    `create table ${relation.sql} ${tableProperties(relation.name, config)} as\n${sql}\n`,
  ],
  createViewAs: ({ relation, sql }) => [`create or replace view ${relation.sql} as\n${sql}\n`],
  dropRelation: ({ kind, name, sql }) => [
    kind === 'view' ? `drop view if exists ${sql}` : `drop table if exists ${ddlName(name)}${withFiles({ table: name })}`,
  ],
  renameRelation: (from, to) => [`alter table ${ddlName(from.name)} rename to ${ddlName(to.name)}`],
  // Only Iceberg tables can be renamed.
  replacement: (kind, config) => (kind === 'view' ? 'replace' : isIceberg(config) ? 'rename' : 'drop-create'),
  strategies: {
    append: standardStrategies.append,
    insert_overwrite: insertOverwrite,
    merge(request) {
      requireIceberg(request.config, 'merge')
      return standardStrategies.merge(request)
    },
    microbatch(request) {
      if (isIceberg(request.config)) return standardStrategies.microbatch(request)
      if (listOption(request.config, 'partitioned_by').length > 0) return insertOverwrite(request)
      throw badOption('partitioned_by', [], "the batch's period, which microbatch needs on a Hive table")
    },
  },
  addColumns: ({ name }, columns) => [
    `alter table ${ddlName(name)} add columns (${columns.map((column) => `${backticked(column.name)} ${ddlType(column.nativeType)}`).join(', ')})`,
  ],
  dropColumns: ({ name }, columns) =>
    columns.map((column) => `alter table ${ddlName(name)} drop column ${backticked(column.name)}`),
  alterColumnType: ({ name }, column) => [
    `alter table ${ddlName(name)} change column ${backticked(column.name)} ${backticked(column.name)} ${ddlType(column.nativeType)}`,
  ],
  snapshotMerge(request) {
    requireIceberg(request.config, 'a snapshot')
    return snapshotMerges.merge(request)
  },
  snapshotTime: () => 'cast(current_timestamp as timestamp(6))',
  snapshotTimeLiteral: (text) => `cast(${quoteText(text)} as timestamp(6))`,
  stringType: () => 'varchar',
  managed: {},
  grants: undefined,
  comments: undefined,
  constraints: { ...trinoDialect.native.constraints, not_null: 'unsupported' },
}
