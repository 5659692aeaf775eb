import { textOption } from '@dvt/adapter-kit'
import {
  DvtError,
  type ManagedRelation,
  type ModelConfig,
  type NativeRelation,
  type NativeSql,
  standardStrategies,
} from '@dvt/adapter-sdk'

import { snowflakeString } from './literals.ts'
import { clustering, inClusterOrder, tableWord } from './table-options.ts'

/** The catalog calls a dynamic table a materialized view, and Snowflake's own materialized views plain views. */
function keyword({ kind }: NativeRelation): string {
  return { table: 'table', view: 'view', external: 'external table', materialized_view: 'dynamic table' }[kind]
}

const copyGrants = (config: ModelConfig): string => (config['copy_grants'] === true ? ' copy grants' : '')

function schedule(config: ModelConfig): string {
  const [lag, warehouse] = [textOption(config, 'target_lag'), textOption(config, 'snowflake_warehouse')]
  if (lag && warehouse) return `target_lag = ${/^downstream$/i.test(lag) ? lag : snowflakeString(lag)} warehouse = ${warehouse}`
  const message = 'A dynamic table needs target_lag and snowflake_warehouse.'
  throw new DvtError({ code: 'DVT336', message, fix: "Set both in the model's config." })
}

const dynamicTable: ManagedRelation = {
  kind: 'materialized_view',
  create({ relation, sql, config }) {
    const modes = `refresh_mode = ${textOption(config, 'refresh_mode') ?? 'AUTO'} initialize = ${textOption(config, 'initialize') ?? 'ON_CREATE'}`
    return [`create or replace dynamic table ${relation.sql} ${schedule(config)} ${modes}${clustering(config)} as (\n${sql}\n)`]
  },
  refresh: ({ relation, config }) => [`alter dynamic table ${relation.sql} set ${schedule(config)}`],
}

/** What dbt-snowflake does. */
export const snowflakeNative: Partial<NativeSql> = {
  transactionalDdl: false,
  createTableAs(request) {
    const { relation, sql, config, temporary, contract } = request
    if (temporary) return [`create or replace temporary table ${relation.sql} as (\n${sql}\n)`]
    if (textOption(config, 'table_format') === 'iceberg')
      throw new DvtError({
        code: 'DVT337',
        message: 'dvt does not create Iceberg tables on Snowflake.',
        fix: 'Remove table_format.',
      })
    const definitions = contract ? ` (\n  ${contract.definitions.join(',\n  ')}\n)` : ''
    const select = contract ? `select ${contract.columns.join(', ')} from (\n${sql}\n) model_subq` : sql
    const resume =
      clustering(config) && config['automatic_clustering'] === true ? [`alter table ${relation.sql} resume recluster`] : []
    return [
      `create or replace ${tableWord(config)} ${relation.sql}${definitions}${clustering(config)}${copyGrants(config)} as (\n${inClusterOrder(select, config)}\n)`,
      ...resume,
    ]
  },
  createViewAs: ({ relation, sql, config }) => [
    `create or replace ${config['secure'] === true ? 'secure ' : ''}view ${relation.sql}${copyGrants(config)} as (\n${sql}\n)`,
  ],
  dropRelation: (relation) => [`drop ${keyword(relation)} if exists ${relation.sql}`],
  // A bare name would move it to the session's schema.
  renameRelation: (from, to) => [`alter ${keyword(from)} ${from.sql} rename to ${to.sql}`],
  replacement: () => 'replace',
  staging: () => 'temporary-in-schema',
  strategies: {
    ...standardStrategies,
    insert_overwrite({ target, source, columns }) {
      const list = columns.map((column) => column.sql).join(', ')
      return [`insert overwrite into ${target.sql} (${list})\nselect ${list} from ${source.sql}`]
    },
  },
  snapshotTime: () => "to_timestamp_ntz(convert_timezone('UTC', current_timestamp()))",
  snapshotTimeLiteral: (text) => `to_timestamp_ntz('${text}', 'AUTO')`,
  managed: { dynamic_table: dynamicTable },
  grants: {
    show: (relation) =>
      `show grants on ${keyword(relation)} ${relation.sql};\nselect "grantee_name" as "grantee", "privilege" as "privilege_type" from table(result_scan(last_query_id())) where "privilege" <> 'OWNERSHIP' and "granted_to" = 'ROLE'`,
    grant: (relation, privilege, grantee) => `grant ${privilege} on ${keyword(relation)} ${relation.sql} to ${grantee}`,
    revoke: (relation, privilege, grantee) => `revoke ${privilege} on ${keyword(relation)} ${relation.sql} from ${grantee}`,
  },
  comments: {
    relation: (relation, text) => [`comment on ${keyword(relation)} ${relation.sql} is ${snowflakeString(text)}`],
    columns: (relation, comments) =>
      comments.map(
        ({ column, text }) =>
          `alter ${keyword(relation)} ${relation.sql} alter column ${column.sql} comment ${snowflakeString(text)}`,
      ),
  },
  constraints: {
    not_null: 'enforced',
    unique: 'not_enforced',
    primary_key: 'not_enforced',
    foreign_key: 'not_enforced',
    check: 'unsupported',
  },
  // TO_VARIANT would keep JSON as a string.
  typedValue: (literal, nativeType) =>
    /^(?:variant|object|array)$/i.test(nativeType) && literal.startsWith("'")
      ? `cast(coalesce(try_parse_json(${literal}), to_variant(${literal})) as ${nativeType})`
      : `cast(${literal} as ${nativeType})`,
  eventTimeLiteral: (text) => `to_timestamp_tz('${text}+00:00', 'AUTO')`,
}
