import { isTruthy, str, type Value } from '@dvt/jinja'

import type { Context } from '../context/context.ts'
import { fail } from '../errors.ts'
import { createScratch } from '../materializations/scratch.ts'
import { dataColumns, snapshotSettings } from '../materializations/snapshot-settings.ts'
import { changesSql, firstVersionsSql, type SnapshotQuery } from '../materializations/snapshot-sql.ts'
import { field, texts } from '../values/convert.ts'
import { asRelation } from '../values/relation.ts'
import { dispatched, macro, type Builtins } from './builtin.ts'

async function queryOf(context: Context, strategy: Value, sql: Value): Promise<SnapshotQuery> {
  const settings = snapshotSettings(context)
  return {
    ...settings,
    keys: texts(field(strategy, 'unique_key')),
    source: `(\n${str(sql)}\n)`,
    columns: dataColumns(settings, await context.database.describe(str(sql))).map((column) => column.native.sql),
    updatedAt: str(field(strategy, 'updated_at')),
    scdId: str(field(strategy, 'scd_id')),
    rowChanged: str(field(strategy, 'row_changed')),
    now: await context.text('snapshot_get_time'),
    nullKeys: isTruthy(field(strategy, 'null_keys')),
  }
}

/** What dbt calls the key's columns in its staging query, which a project's own version of that query relies on. */
function keyAliases(key: Value): string[] {
  return typeof key === 'string' ? ['dbt_unique_key'] : texts(key).map((_, index) => `dbt_unique_key_${index + 1}`)
}

export const snapshotQueryMacros: Builtins = {
  strategy_dispatch: macro(['name'], (context, given) => {
    const [name, packageName] = str(given).split('.').toReversed()
    const macroName = `snapshot_${name}_strategy`
    const found = packageName === undefined ? context.scope(macroName) : context.macros.inPackage(packageName, macroName)
    return (
      found ??
      fail(
        'config',
        `There is no snapshot strategy "${str(given)}".`,
        `Use timestamp or check, or write a macro named ${macroName}.`,
      )
    )
  }),
  build_snapshot_table: dispatched(['strategy', 'sql'], async (context, strategy, sql) =>
    firstVersionsSql(await queryOf(context, strategy, sql)),
  ),
  snapshot_staging_table: dispatched(['strategy', 'source_sql', 'target_relation'], async (context, strategy, sql, target) => {
    const query = await queryOf(context, strategy, sql)
    const deletionId = await context.text('snapshot_hash_arguments', [`snapshotted_data.${query.names.dbt_scd_id}`, query.now])
    return changesSql(query, str(target), deletionId)
  }),
  build_snapshot_staging_table: macro(['strategy', 'sql', 'target_relation'], async (context, strategy, sql, target) =>
    createScratch(context, asRelation(target), await context.text('snapshot_staging_table', strategy, sql, target)),
  ),
  get_dbt_valid_to_current: macro(['strategy', 'columns'], (context, strategy) => {
    const { openEnd, names } = snapshotSettings(context)
    return `case when 1 = 0 then ${str(field(strategy, 'updated_at'))} else ${openEnd} end as ${names.dbt_valid_to}`
  }),
  unique_key_fields: macro(['unique_key'], (_, key) =>
    keyAliases(key)
      .map((alias, index) => `${texts(key)[index]} as ${alias}`)
      .join(', '),
  ),
  unique_key_join_on: macro(['unique_key', 'identifier', 'from_identifier'], (_, key, left, right) =>
    keyAliases(key)
      .map((alias) => `${str(left)}.${alias} = ${str(right)}.${alias}`)
      .join(' and '),
  ),
  unique_key_is_null: macro(['unique_key', 'identifier'], (_, key, table) => `${str(table)}.${keyAliases(key)[0]} is null`),
  unique_key_is_not_null: macro(
    ['unique_key', 'identifier'],
    (_, key, table) => `${str(table)}.${keyAliases(key)[0]} is not null`,
  ),
}
