import type { Comments, Contract, NativeRelation, NativeSql, Statements } from './native.ts'
import type { RelationKind } from './relation.ts'
import { snapshotMerges, standardStrategies } from './standard-native-strategies.ts'

const keywords = { table: 'table', external: 'table', view: 'view', materialized_view: 'materialized view' } as const

/** The word for a kind in DROP, ALTER and COMMENT. */
export function relationKeyword(kind: RelationKind): string {
  return keywords[kind]
}

/** Declares a table from its contract, then fills it by name. `create` is all before the name; `options` follows the definitions. */
export function createWithContract(
  request: { readonly relation: NativeRelation; readonly sql: string },
  contract: Contract,
  create = 'create table',
  options = '',
): Statements {
  const list = contract.columns.join(', ')
  return [
    `${create} ${request.relation.sql} (\n  ${contract.definitions.join(',\n  ')}\n)${options}`,
    `insert into ${request.relation.sql} (${list})\nselect ${list} from (\n${request.sql}\n) model_subq`,
  ]
}

/** COMMENT ON, given the engine's way to write a text literal. */
export function commentOn(literal: (text: string) => string): Comments {
  return {
    relation: (relation, text) => [`comment on ${relationKeyword(relation.kind)} ${relation.sql} is ${literal(text)}`],
    columns: (relation, comments) =>
      comments.map(({ column, text }) => `comment on column ${relation.sql}.${column.sql} is ${literal(text)}`),
  }
}

/** Standard SQL for native models. */
export const standardNative: NativeSql = {
  transactionalDdl: true,
  createSchema: (schema) => [`create schema if not exists ${schema.sql}`],
  dropSchema: (schema) => [`drop schema if exists ${schema.sql} cascade`],
  createTableAs(request) {
    const create = request.temporary ? 'create temporary table' : 'create table'
    if (request.contract) return createWithContract(request, request.contract, create)
    return [`${create} ${request.relation.sql} as (\n${request.sql}\n)`]
  },
  createViewAs: ({ relation, sql }) => [`create view ${relation.sql} as (\n${sql}\n)`],
  dropRelation: (relation) => [`drop ${relationKeyword(relation.kind)} if exists ${relation.sql}`],
  renameRelation: (from, to) => [`alter ${relationKeyword(from.kind)} ${from.sql} rename to ${to.identifier}`],
  truncateRelation: (relation) => [`truncate table ${relation.sql}`],
  replacement: () => 'rename',
  staging: () => 'temporary',
  viewCanRead: () => true,

  strategies: standardStrategies,
  addColumns: (relation, columns) =>
    columns.map((column) => `alter table ${relation.sql} add column ${column.sql} ${column.nativeType}`),
  dropColumns: (relation, columns) => columns.map((column) => `alter table ${relation.sql} drop column ${column.sql}`),
  alterColumnType: (relation, column) => [
    `alter table ${relation.sql} alter column ${column.sql} set data type ${column.nativeType}`,
  ],

  snapshotMerge: snapshotMerges.merge,
  snapshotHash: (expressions) =>
    `md5(${expressions.map((expression) => `coalesce(cast(${expression} as varchar), '')`).join(" || '|' || ")})`,
  snapshotTime: () => 'current_timestamp',
  snapshotTimeLiteral: (text) => `cast('${text}' as timestamp)`,

  managed: {},
  constraints: { not_null: 'enforced', unique: 'enforced', primary_key: 'enforced', foreign_key: 'enforced', check: 'enforced' },

  typeLabels: { STRING: 'TEXT' },
  stringType: (size) => `character varying(${size})`,
  typedValue: (literal, nativeType) => `cast(${literal} as ${nativeType})`,
  eventTimeLiteral: (text) => `'${text}+00:00'`,
  fromNothing: '',
  macros: {},
}
