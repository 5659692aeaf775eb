import {
  type Comments,
  type CreateTableAs,
  type IncrementalRequest,
  type NativeRelation,
  type NativeSql,
  snapshotMerges,
  standardNative,
  standardStrategies,
  type Statements,
} from '@dvt/adapter-sdk'

import { hoistWith } from '../nested-with.ts'
import type { TsqlFlavor } from './flavor.ts'
import { unicodeText } from './literals.ts'
import { md5 } from './macros.ts'
import { localName, quoteIfNeeded, system } from './names.ts'
import { drop, inDatabase, rename } from './statements.ts'

function createTableAs(flavor: TsqlFlavor, { relation, sql, contract, config, temporary }: CreateTableAs): Statements {
  const create = (): Statements => {
    if (contract) {
      const list = contract.columns.join(', ')
      const fill = `insert into ${relation.sql} (${list})\nselect ${list} from (\n${sql}\n) model_subq`
      return [`create table ${relation.sql} (\n  ${contract.definitions.join(',\n  ')}\n)`, hoistWith(fill)]
    }
    if (flavor === 'fabric') return [`create table ${relation.sql} as\n${hoistWith(sql)}\n`]
    // The join keeps a source's IDENTITY from passing to the new table, which would then refuse inserted ids.
    return [
      hoistWith(`select model_subq.* into ${relation.sql} from (\n${sql}\n) model_subq cross join (select 1 as one) no_identity`),
    ]
  }
  const columnstore = flavor === 'sqlserver' && !temporary && config['as_columnstore'] !== false
  return [
    ...(temporary ? [`drop table if exists ${relation.sql}`] : []),
    ...create(),
    ...(columnstore ? [`create clustered columnstore index dvt_columnstore on ${relation.sql}`] : []),
  ]
}

/** There is no `(a, b) IN (…)`. */
function deleteInsert(request: IncrementalRequest): Statements {
  const { target, source, uniqueKey, predicates } = request
  if (uniqueKey.length === 0) return standardStrategies.append(request)
  const match = uniqueKey.map((key) => `DBT_INTERNAL_SOURCE.${key} = DBT_INTERNAL_DEST.${key}`).join(' and ')
  const conditions = [
    `exists (select 1 from ${source.sql} DBT_INTERNAL_SOURCE where ${match})`,
    ...predicates.map((sql) => `(${sql})`),
  ]
  const remove = `delete DBT_INTERNAL_DEST from ${target.sql} DBT_INTERNAL_DEST\nwhere ${conditions.join('\n  and ')}`
  return [remove, ...standardStrategies.append(request)]
}

/** Descriptions are extended properties, and adding one differs from changing it. */
function describe({ name, kind }: NativeRelation, text: string, column?: string): string {
  const levels = [
    'SCHEMA',
    name.schema ?? 'dbo',
    kind === 'view' ? 'VIEW' : 'TABLE',
    name.identifier,
    ...(column ? ['COLUMN', column] : []),
  ]
  const place = levels.map(unicodeText).join(', ')
  // A property holds 7,500 bytes, and a procedure takes no sum of literals.
  const value = `N'${text.slice(0, 3750).replaceAll("'", "''")}'`
  const call = (verb: string): string =>
    `exec ${system(name.database, `sp_${verb}extendedproperty`)} N'MS_Description', ${value}, ${place}`
  const found = `${system(name.database, 'fn_listextendedproperty')}(N'MS_Description', ${place}${column ? '' : ', null, null'})`
  return `if exists (select 1 from ${found})\n  ${call('update')}\nelse\n  ${call('add')}`
}

const comments: Comments = {
  relation: (relation, text) => [describe(relation, text)],
  columns: (relation, described) => described.map(({ column, text }) => describe(relation, text, column.name)),
}

/** What dbt-sqlserver and dbt-fabric do. */
export function tsqlNative(flavor: TsqlFlavor): NativeSql {
  const fabric = flavor === 'fabric'
  const local = ({ name }: NativeRelation, sql: string): string[] => inDatabase(flavor, name.database, sql)
  return {
    ...standardNative,
    transactionalDdl: !fabric,
    createSchema(schema) {
      const create = `exec(${unicodeText(`create schema ${schema.identifier}`)})`
      return local(schema, `if schema_id(${unicodeText(schema.name.schema ?? '')}) is null ${create}`)
    },
    dropSchema: (schema) => local(schema, `drop schema if exists ${schema.identifier}`),
    createTableAs: (request) => createTableAs(flavor, request),
    createViewAs: ({ relation, sql }) =>
      local(relation, `create or alter view ${localName(relation.name)} as\n${hoistWith(sql)}\n`),
    dropRelation: ({ name, kind }) => drop(flavor, { ...name, kind }),
    renameRelation: (from, to) => rename(flavor, from.name, to.name),
    // A renamed view keeps its old name in its stored definition.
    replacement: (kind) => (kind === 'view' ? 'replace' : fabric ? 'swap' : 'rename'),
    ...(fabric && {
      swapRelations: (target, built, backup) => [
        'begin transaction',
        ...rename(flavor, target.name, backup.name),
        ...rename(flavor, built.name, target.name),
        'commit transaction',
      ],
    }),
    // A #table is in another database, with another collation.
    staging: () => 'temporary-in-schema',
    strategies: { ...standardStrategies, 'delete+insert': deleteInsert },
    addColumns: (relation, columns) =>
      columns.map(({ sql, nativeType }) => `alter table ${relation.sql} add ${sql} ${nativeType} null`),
    alterColumnType: (relation, column) => [`alter table ${relation.sql} alter column ${column.sql} ${column.nativeType}`],
    snapshotMerge: snapshotMerges.merge,
    // Style 121 keeps the fractions of a second that the default style drops from a datetime.
    snapshotHash: (expressions) =>
      md5(expressions.map((sql) => `coalesce(convert(${fabric ? '' : 'n'}varchar(max), ${sql}, 121), '')`).join(" + '|' + ")),
    snapshotTime: () => 'cast(sysdatetime() as datetime2(6))',
    snapshotTimeLiteral: (text) => `cast('${text}' as datetime2(6))`,
    grants: {
      show: ({ name }) => `select grantee as grantee, privilege_type as privilege_type
from (select GRANTEE, PRIVILEGE_TYPE from ${name.database ? `${quoteIfNeeded(name.database)}.` : ''}INFORMATION_SCHEMA.TABLE_PRIVILEGES
  where TABLE_SCHEMA = ${unicodeText(name.schema ?? '')} and TABLE_NAME = ${unicodeText(name.identifier)}) held (grantee, privilege_type)`,
      grant: (relation, privilege, grantee) =>
        local(relation, `grant ${privilege} on ${localName(relation.name)} to ${principal(grantee)}`).join(';\n'),
      revoke: (relation, privilege, grantee) =>
        local(relation, `revoke ${privilege} on ${localName(relation.name)} from ${principal(grantee)}`).join(';\n'),
    },
    ...(!fabric && {
      comments,
      indexes: {
        create: (relation, { columns, unique, type = 'nonclustered' }, name) =>
          `create ${unique ? 'unique ' : ''}${type} index ${name} on ${relation.sql} (${columns.join(', ')})`,
      },
    }),
    // Fabric takes keys only by ALTER TABLE, and does not enforce them.
    ...(fabric && {
      constraints: {
        not_null: 'enforced',
        unique: 'unsupported',
        primary_key: 'unsupported',
        foreign_key: 'unsupported',
        check: 'unsupported',
      },
    }),
    typeLabels: { STRING: 'VARCHAR(8000)', TEXT: 'VARCHAR(8000)', TIMESTAMP: 'DATETIME2(6)', INTEGER: 'INT', BOOLEAN: 'BIT' },
    // The column being widened may be an nvarchar, which a varchar would damage.
    stringType: (size) => (fabric ? `varchar(${size > 8000 ? 'max' : size})` : `nvarchar(${size > 4000 ? 'max' : size})`),
    typedValue: (literal, nativeType) =>
      `cast(${{ true: '1', false: '0' }[literal.toLowerCase()] ?? literal.replace(/^'/, "N'")} as ${nativeType})`,
    eventTimeLiteral: (text) => `cast('${text}' as datetime2(6))`,
  }
}

/** Users of Entra ID and Windows have `@` or `\` in their names. */
function principal(name: string): string {
  return /^[["]/.test(name) ? name : quoteIfNeeded(name)
}
