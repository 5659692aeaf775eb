import { listOption, textOption } from '@dvt/adapter-kit'
import { createWithContract, type IncrementalRequest, type NativeSql, relationKeyword, snapshotMerges } from '@dvt/adapter-sdk'
import { type SnapshotMerge, standardStrategies, type Statements } from '@dvt/adapter-sdk'

import { quoteString } from './literals.ts'
import { properties, tableOptions } from './table-options.ts'

function overwrite({ target, source, columns }: IncrementalRequest, dynamic: boolean): Statements {
  const list = columns.map((column) => column.sql).join(', ')
  return [
    `insert ${dynamic ? '/*+ set_var(dynamic_overwrite = true) */ ' : ''}overwrite ${target.sql} (${list})\nselect ${list} from ${source.sql}`,
  ]
}

/** As one overwrite, since a DELETE and an INSERT could not share a transaction. */
function microbatch(request: IncrementalRequest): Statements {
  const { batch, target, columns, config } = request
  if (!batch || config['microbatch_use_dynamic_overwrite'] === true) return overwrite(request, true)
  const outside = `not coalesce(${batch.eventTime} >= ${batch.start} and ${batch.eventTime} < ${batch.end}, false)`
  const kept = `select ${columns.map((column) => column.sql).join(', ')} from ${target.sql} where ${outside}`
  return overwrite(request, false).map((sql) => `${sql}\nunion all\n${kept}`)
}

/** Only a table with a primary key can be updated, so the next table is built beside this one. */
function snapshotMerge(request: SnapshotMerge): Statements {
  const { target, source, scdId, validTo, isOpen, config } = request
  const identifier = source.identifier.replace(/(["`]?)$/, '_next$1')
  const next = { ...source, identifier, sql: source.sql.slice(0, -source.identifier.length) + identifier }
  const closing = `select ${scdId} as dbt_closed_id, max(${validTo}) as dbt_closed_at from ${source.sql} where dbt_change_type <> 'insert' group by 1`
  return [
    `drop table if exists ${next.sql}`,
    `create table ${next.sql}${tableOptions(config)} as
select versions.*, case when ${isOpen('versions')} and dbt_closed_id is not null then dbt_closed_at else versions.${validTo} end as dbt_next_valid_to
from ${target.sql} as versions
left join (${closing}) as closing on dbt_closed_id = versions.${scdId}`,
    `alter table ${next.sql} drop column ${validTo}`,
    `alter table ${next.sql} rename column dbt_next_valid_to to ${validTo}`,
    snapshotMerges.insertVersions({ ...request, target: next }),
    `alter table ${target.sql} swap with ${next.identifier}`,
    `drop table ${next.sql}`,
  ]
}

export const native: Partial<NativeSql> = {
  transactionalDdl: false,
  createSchema: (schema) => [`create database if not exists ${schema.sql}`],
  dropSchema: (schema) => [`drop database if exists ${schema.sql}`],
  createTableAs(request) {
    const { relation, sql, config, contract } = request
    const options = tableOptions(config, config['materialized'] === 'incremental' ? listOption(config, 'unique_key') : [])
    return contract
      ? createWithContract(request, contract, 'create table', options)
      : [`create table ${relation.sql}${options} as\n${sql}\n`]
  },
  createViewAs: ({ relation, sql }) => [`create or replace view ${relation.sql} as\n${sql}\n`],
  renameRelation: (from, to) => [`alter ${relationKeyword(from.kind)} ${from.sql} rename ${to.identifier}`],
  swapRelations: (target, built) =>
    target.kind === built.kind
      ? [`alter ${relationKeyword(target.kind)} ${target.sql} swap with ${built.identifier}`]
      : [
          `drop ${relationKeyword(target.kind)} ${target.sql}`,
          `alter ${relationKeyword(built.kind)} ${built.sql} rename ${target.identifier}`,
        ],
  replacement: (kind) => (kind === 'view' ? 'replace' : 'swap'),
  staging: () => 'table',
  strategies: {
    default: standardStrategies.append,
    insert_overwrite: (request) => overwrite(request, false),
    dynamic_overwrite: (request) => overwrite(request, true),
    microbatch,
  },
  alterColumnType: (relation, column) => [`alter table ${relation.sql} modify column ${column.sql} ${column.nativeType}`],
  snapshotMerge,
  snapshotHash: (expressions) =>
    `md5(concat_ws('|', ${expressions.map((value) => `coalesce(cast(${value} as string), '')`).join(', ')}))`,
  snapshotTime: () => 'now(6)',
  snapshotTimeLiteral: (text) => `cast('${text}' as datetime)`,
  managed: {
    materialized_view: {
      kind: 'materialized_view',
      create({ relation, sql, config }) {
        const layout = tableOptions({ ...config, properties: undefined, partition_type: 'Expr' })
        const refresh = textOption(config, 'refresh_method') ?? 'manual'
        return [`create materialized view ${relation.sql}${layout} refresh ${refresh} ${properties(config)}\nas\n${sql}\n`]
      },
      refresh: ({ relation }) => [`refresh materialized view ${relation.sql} with sync mode`],
    },
  },
  comments: {
    relation: (relation, text) =>
      relation.kind === 'table' ? [`alter table ${relation.sql} comment = ${quoteString(text)}`] : [],
    columns: (relation, comments) =>
      relation.kind === 'table'
        ? comments.map(
            ({ column, text }) => `alter table ${relation.sql} modify column ${column.sql} comment ${quoteString(text)}`,
          )
        : [],
  },
  constraints: {
    not_null: 'enforced',
    unique: 'unsupported',
    primary_key: 'unsupported',
    foreign_key: 'unsupported',
    check: 'unsupported',
  },
  typeLabels: { TEXT: 'STRING', TIMESTAMP: 'DATETIME' },
  stringType: (size) => `varchar(${size})`,
  eventTimeLiteral: (text) => `'${text}'`,
}
