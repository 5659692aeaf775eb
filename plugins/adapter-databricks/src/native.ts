import { listOption, mappingOption, sparkString, textOption } from '@dvt/adapter-kit'
import {
  createWithContract,
  type IncrementalRequest,
  type ManagedRelation,
  type NativeRelation,
  type NativeSql,
  standardStrategies,
  type Statements,
} from '@dvt/adapter-sdk'

import { formatOf, tableOptions } from './table-options.ts'

/** REPLACE WHERE takes no column list, and `columns` are in the target's order. */
function replaceWhere({ target, source, columns }: IncrementalRequest, conditions: readonly string[]): Statements {
  const where = conditions.length > 0 ? ` replace where ${conditions.map((condition) => `(${condition})`).join(' and ')}` : ''
  return [`insert into ${target.sql}${where}\nselect ${columns.map((column) => column.sql).join(', ')} from ${source.sql}`]
}

function replaceOn({ target, source, columns }: IncrementalRequest, keys: readonly string[]): Statements {
  const same = keys.map((key) => `DBT_INTERNAL_DEST.${key} <=> DBT_INTERNAL_SOURCE.${key}`).join(' and ')
  const rows = `select ${columns.map((column) => column.sql).join(', ')} from ${source.sql}`
  return [`insert into ${target.sql} as DBT_INTERNAL_DEST replace on (${same})\n(${rows}) as DBT_INTERNAL_SOURCE`]
}

function merge(request: IncrementalRequest): Statements {
  const { target, source, columns, updateColumns, uniqueKey, predicates, config } = request
  if (uniqueKey.length === 0) return standardStrategies.append(request)
  const [old, fresh] = [
    textOption(config, 'target_alias') ?? 'DBT_INTERNAL_DEST',
    textOption(config, 'source_alias') ?? 'DBT_INTERNAL_SOURCE',
  ]
  const when = (name: string): string => textOption(config, `${name}_condition`)?.replace(/^[^]*$/, ' and ($&)') ?? ''
  const names = columns.map((column) => column.sql)
  const leftOver = textOption(config, 'not_matched_by_source_action')
  const lines = [
    `merge into ${target.sql} as ${old} using ${source.sql} as ${fresh}`,
    `on ${[...predicates.map((test) => `(${test})`), ...uniqueKey.map((key) => `${fresh}.${key} <=> ${old}.${key}`)].join(' and ')}`,
    config['skip_matched_step'] !== true &&
      updateColumns.length > 0 &&
      `when matched${when('matched')} then update set ${updateColumns.map((name) => `${name} = ${fresh}.${name}`).join(', ')}`,
    config['skip_not_matched_step'] !== true &&
      `when not matched${when('not_matched')} then insert (${names.join(', ')}) values (${names.map((name) => `${fresh}.${name}`).join(', ')})`,
    leftOver && `when not matched by source${when('not_matched_by_source')} then ${leftOver}`,
  ]
  return [lines.filter(Boolean).join('\n')]
}

const materializedView: ManagedRelation = {
  kind: 'materialized_view',
  create({ relation, sql, config }) {
    const { cron, time_zone_value: zone } = Object.fromEntries(mappingOption(config, 'schedule'))
    const schedule = cron ? ` schedule cron ${sparkString(cron)}${zone ? ` at time zone ${sparkString(zone)}` : ''}` : ''
    return [
      `create or replace materialized view ${relation.sql}${tableOptions(config, '').replace(/^ using \w+/, '')}${schedule} as\n${sql}\n`,
    ]
  },
  refresh: ({ relation }) => [`refresh materialized view ${relation.sql}`],
}

const securable = ({ kind, sql }: NativeRelation): string => `${kind === 'view' ? 'view' : 'table'} ${sql}`
const principal = (name: string): string => `\`${name.replaceAll('`', '``')}\``

/** Where dbt-databricks differs from dbt-spark. */
export const databricksNative: Partial<NativeSql> = {
  createTableAs(request) {
    const { relation, sql, config, contract } = request
    const create = `create ${formatOf(config) === 'delta' ? 'or replace ' : ''}table`
    const options = tableOptions(config, relation.name.identifier)
    if (!contract) return [`${create} ${relation.sql}${options} as\n${sql}\n`]
    return createWithContract(request, contract, create, options)
  },
  replacement(kind, config) {
    if (kind !== 'table') return 'replace'
    // A table with a contract is declared and then filled, so in its own place a failure would leave it empty.
    const inOneStep =
      formatOf(config) === 'delta' &&
      !mappingOption(config, 'contract').some(([key, value]) => key === 'enforced' && value === 'true')
    if (inOneStep) return 'replace'
    // A table with a location of its own keeps it when renamed.
    return textOption(config, 'location_root') === undefined ? 'rename' : 'drop-create'
  },
  strategies: {
    append: standardStrategies.append,
    merge,
    replace_where: (request) => replaceWhere(request, request.predicates),
    microbatch: ({ batch, ...request }) =>
      replaceWhere(request, [
        ...(batch ? [`${batch.eventTime} >= ${batch.start} and ${batch.eventTime} < ${batch.end}`] : []),
        ...request.predicates,
      ]),
    insert_overwrite(request) {
      const keys = [...listOption(request.config, 'partition_by'), ...listOption(request.config, 'liquid_clustered_by')]
      return keys.length > 0 ? replaceOn(request, keys) : replaceWhere(request, ['true'])
    },
    // With no transactions, a DELETE and an INSERT could be parted by a failure.
    'delete+insert': (request) =>
      request.uniqueKey.length === 0 || request.predicates.length > 0
        ? standardStrategies['delete+insert'](request)
        : replaceOn(request, request.uniqueKey),
  },
  managed: { materialized_view: materializedView },
  grants: {
    show: ({ name }) =>
      `select grantee, privilege_type from system.information_schema.table_privileges where ${Object.entries({
        catalog: name.database,
        schema: name.schema,
        name: name.identifier,
      })
        .map(([part, value = '']) => `table_${part} = ${sparkString(value.toLowerCase())}`)
        .join(' and ')} and inherited_from = 'NONE'`,
    grant: (relation, privilege, grantee) => `grant ${privilege} on ${securable(relation)} to ${principal(grantee)}`,
    revoke: (relation, privilege, grantee) => `revoke ${privilege} on ${securable(relation)} from ${principal(grantee)}`,
  },
  // A CHECK cannot be declared with the table.
  constraints: {
    not_null: 'enforced',
    unique: 'unsupported',
    primary_key: 'not_enforced',
    foreign_key: 'not_enforced',
    check: 'unsupported',
  },
}
