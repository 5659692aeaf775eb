import { listOption, textOption } from '@dvt/adapter-kit'
import {
  DvtError,
  type IncrementalRequest,
  type ManagedRelation,
  type NativeRelation,
  type NativeSql,
  relationKeyword,
  standardStrategies,
  type Statements,
} from '@dvt/adapter-sdk'

import { bigqueryString, quoteName } from './names.ts'
import { anyPartition, layout, optionsClause, partitioning, tableOptions } from './table-options.ts'
import { withoutSizes } from './types.ts'

const keyword = ({ kind }: NativeRelation): string => (kind === 'external' ? 'external table' : relationKeyword(kind))

/** Deletes the target's rows that meet the conditions, and adds the new ones, in one statement. */
function replaceWhere({ target, source, columns, config }: IncrementalRequest, conditions: readonly string[]): Statements {
  const list = columns.map((column) => column.sql).join(', ')
  const tests = [...conditions, ...anyPartition(config, 'DBT_INTERNAL_DEST.')]
  const lines = [
    `merge into ${target.sql} DBT_INTERNAL_DEST using ${source.sql} DBT_INTERNAL_SOURCE on false`,
    `when not matched by source and ${tests.join(' and ')} then delete`,
    `when not matched then insert (${list}) values (${list})`,
  ]
  return [lines.join('\n')]
}

/** The partitions are written out as literals, because BigQuery prunes by nothing else. As in dbt, the NULL partition is kept. */
async function insertOverwrite(request: IncrementalRequest): Promise<Statements> {
  const { config, source } = request
  const partitions = partitioning(config)
  if (!partitions)
    throw new DvtError({
      code: 'DVT336',
      message: 'On BigQuery this strategy needs partition_by.',
      fix: "Set it in the model's config.",
    })
  let values = listOption(config, 'partitions')
  if (values.length === 0) {
    const { rows } = await request.query(
      `select distinct format('%T', ${partitions.of('')}) from ${source.sql} where ${partitions.field} is not null`,
    )
    values = rows.flatMap(([literal]) => literal ?? [])
  }
  return replaceWhere(request, [values.length > 0 ? `${partitions.of('DBT_INTERNAL_DEST.')} in (${values.join(', ')})` : 'false'])
}

const materializedView: ManagedRelation = {
  kind: 'materialized_view',
  create({ relation, sql, config }) {
    const refresh = {
      enable_refresh: config['enable_refresh'] === false ? 'false' : undefined,
      refresh_interval_minutes: textOption(config, 'refresh_interval_minutes'),
      max_staleness: textOption(config, 'max_staleness'),
    }
    return [
      `create or replace materialized view ${relation.sql}${layout(config)}${optionsClause(config, refresh)} as (\n${sql}\n)`,
    ]
  },
  refresh: ({ relation: { name } }) => [
    `call bq.refresh_materialized_view(${bigqueryString([name.database, name.schema, name.identifier].join('.'))})`,
  ],
}

/** What dbt-bigquery does. */
export const bigqueryNative: Partial<NativeSql> = {
  transactionalDdl: false,
  createTableAs({ relation, sql, config, contract }) {
    const definitions = contract
      ? ` (\n  ${contract.definitions.map((line) => line.replace(/\b(?:primary key|references)\b.*$/is, '$& not enforced')).join(',\n  ')}\n)`
      : ''
    const select = contract ? `select ${contract.columns.join(', ')} from (\n${sql}\n) model_subq` : sql
    return [`create or replace table ${relation.sql}${definitions}${tableOptions(config)} as (\n${select}\n)`]
  },
  createViewAs: ({ relation, sql, config }) => [`create or replace view ${relation.sql}${optionsClause(config)} as\n${sql}\n`],
  dropRelation: (relation) => [`drop ${keyword(relation)} if exists ${relation.sql}`],
  replacement: () => 'replace',
  staging: () => 'table',
  strategies: {
    append: standardStrategies.append,
    merge: (request) =>
      standardStrategies.merge({
        ...request,
        predicates: [...request.predicates, ...anyPartition(request.config, 'DBT_INTERNAL_DEST.')],
      }),
    insert_overwrite: insertOverwrite,
    microbatch: insertOverwrite,
  },
  // A table takes five changes of its schema in ten seconds, so each kind is one statement.
  addColumns: (relation, columns) => [
    `alter table ${relation.sql} ${columns.map(({ sql, nativeType }) => `add column ${sql} ${nativeType}`).join(', ')}`,
  ],
  dropColumns: (relation, columns) => [
    `alter table ${relation.sql} ${columns.map(({ sql }) => `drop column ${sql}`).join(', ')}`,
  ],
  snapshotHash: (expressions) =>
    `to_hex(md5(concat(${expressions.map((value) => `coalesce(cast(${value} as string), '')`).join(", '|', ")})))`,
  snapshotTime: () => 'current_timestamp()',
  managed: { materialized_view: materializedView },
  grants: {
    // OBJECT_PRIVILEGES needs the dataset's region, which is not known here.
    show: () => "select '' as grantee, '' as privilege_type limit 0",
    grant: (relation, role, grantee) =>
      `grant ${quoteName(role)} on ${keyword(relation)} ${relation.sql} to ${bigqueryString(grantee)}`,
    revoke: (relation, role, grantee) =>
      `revoke ${quoteName(role)} on ${keyword(relation)} ${relation.sql} from ${bigqueryString(grantee)}`,
  },
  comments: {
    relation: (relation, text) => [
      `alter ${relationKeyword(relation.kind)} ${relation.sql} set options (description = ${bigqueryString(text)})`,
    ],
    columns(relation, comments) {
      const changes = comments.map(
        ({ column, text }) => `alter column ${column.sql} set options (description = ${bigqueryString(text)})`,
      )
      return changes.length > 0 ? [`alter ${relationKeyword(relation.kind)} ${relation.sql} ${changes.join(', ')}`] : []
    },
  },
  constraints: {
    not_null: 'enforced',
    unique: 'unsupported',
    primary_key: 'not_enforced',
    foreign_key: 'not_enforced',
    check: 'unsupported',
  },
  typeLabels: { TEXT: 'STRING', FLOAT: 'FLOAT64', INTEGER: 'INT64' },
  stringType: () => 'string',
  typedValue: (literal, nativeType) =>
    /^json$/i.test(nativeType) ? `parse_json(${literal})` : `cast(${literal} as ${withoutSizes(nativeType)})`,
  // With no zone, the text is read as a TIMESTAMP in UTC or as a DATETIME. A DATE takes no time.
  eventTimeLiteral: (text) => `'${text.replace(' 00:00:00', '')}'`,
}
