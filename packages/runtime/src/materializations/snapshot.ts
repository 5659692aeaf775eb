import { callValue, hostFunction, isTruthy, str, type Value } from '@dvt/jinja'

import type { Context } from '../context/context.ts'
import { expandColumnTypes, missingColumns } from '../database/relations.ts'
import { statement } from '../database/statement.ts'
import { fail } from '../errors.ts'
import type { Column } from '../values/column.ts'
import { field, texts } from '../values/convert.ts'
import type { Relation } from '../values/relation.ts'
import { beforeChangingRows, compiledSql, finish, runPreHooks, targetOf } from './lifecycle.ts'
import { replace } from './rebuild.ts'
import { createScratch, dropScratch } from './scratch.ts'
import { snapshotSettings, type SnapshotSettings } from './snapshot-settings.ts'
import { changesSql, firstVersionsSql, type SnapshotQuery } from './snapshot-sql.ts'

export async function buildSnapshot(context: Context): Promise<Relation> {
  const { database, native, engine } = context
  if (!native.snapshotMerge) fail('unsupported', `${engine.type} has no snapshots.`)
  const settings = snapshotSettings(context)
  const target = targetOf(context, 'table')
  const existing = await database.find(target)
  if (existing && existing.kind !== 'table')
    fail('snapshot-table', `${target.render()} exists, and is a ${existing.kind}.`, 'Drop it, or give the snapshot another name.')

  await runPreHooks(context)
  // The query runs once, so that what is checked is what is merged.
  const source = await createScratch(context, target, compiledSql(context), '__dbt_source')
  const scratch = [source]
  const columns = (await database.columns(source)).filter((column) => !isMeta(settings, column))
  const now = await stopClock(context)
  const strategy = await callValue(strategyMacro(context), [
    context.scope('model') ?? null,
    'snapshotted_data',
    'source_data',
    context.scope('config') ?? null,
    existing !== undefined,
  ])
  const keys = texts(field(strategy, 'unique_key'))
  const query: SnapshotQuery = {
    ...settings,
    keys,
    source: source.render(),
    columns: columns.map((column) => column.native.sql),
    updatedAt: str(field(strategy, 'updated_at')),
    scdId: str(field(strategy, 'scd_id')),
    rowChanged: str(field(strategy, 'row_changed')),
    now,
    nullKeys: await checkKeys(context, source, keys),
  }

  if (existing) scratch.push(await mergeChanges(context, target, query, columns))
  else
    await replace(context, target, undefined, (relation) =>
      context.text('get_create_table_as_sql', false, relation, firstVersionsSql(query)),
    )
  await finish(context, target, existing !== undefined, async () => {
    for (const relation of scratch) await dropScratch(context, relation)
  })
  return target
}

function usedNames({ names, hardDeletes }: SnapshotSettings): string[] {
  return [
    names.dbt_scd_id,
    names.dbt_updated_at,
    names.dbt_valid_from,
    names.dbt_valid_to,
    ...(hardDeletes === 'new_record' ? [names.dbt_is_deleted] : []),
  ]
}

function isMeta(settings: SnapshotSettings, column: Column): boolean {
  return usedNames(settings).some((name) => name.toLowerCase() === column.fields.name.toLowerCase())
}

function strategyMacro(context: Context): Value {
  const given = String(context.config['strategy'])
  const [packageName, name] = given.includes('.') ? given.split('.') : [undefined, given]
  const macroName = `snapshot_${name}_strategy`
  const macro = packageName === undefined ? context.scope(macroName) : context.macros.inPackage(packageName, macroName)
  return (
    macro ??
    fail('config', `There is no snapshot strategy "${given}".`, `Use timestamp or check, or write a macro named ${macroName}.`)
  )
}

/** Reads the clock once, and makes `snapshot_get_time()` give that reading from then on. */
async function stopClock(context: Context): Promise<string> {
  const { rows } = await context.database.query(
    `select ${await context.text('snapshot_get_time')} as dbt_now${context.native.fromNothing}`,
  )
  const now = await context.text('snapshot_string_as_time', rows[0]?.[0] ?? '')
  context.locals.set(
    'snapshot_get_time',
    hostFunction('snapshot_get_time', [], () => now),
  )
  return now
}

/** Refuses a key that comes twice, which would leave it two open versions. Says whether any key is NULL. */
async function checkKeys(context: Context, source: Relation, keys: readonly string[]): Promise<boolean> {
  const list = keys.join(', ')
  const anyNull = keys.map((key) => `(${key}) is null`).join(' or ')
  const sql = `select sum(case when versions > 1 then 1 else 0 end) as repeated, max(null_key) as null_key
from (select count(*) as versions, max(case when ${anyNull} then 1 else 0 end) as null_key from ${source.render()} group by ${list}) counted`
  const [repeated = null, nullKeys = null] = (await statement(context, sql)).table.rows[0] ?? []
  if (isTruthy(repeated))
    fail('snapshot-key', `The snapshot's query returns more than one row for ${str(repeated)} of its keys (${list}).`)
  return isTruthy(nullKeys)
}

/** Gives the scratch table that held the changes. */
async function mergeChanges(
  context: Context,
  target: Relation,
  query: SnapshotQuery,
  columns: readonly Column[],
): Promise<Relation> {
  const held = await expandColumnTypes(context, columns, target)
  const meta = usedNames(query)
  const lacking = meta.filter((name) => !held.some((column) => column.fields.name.toLowerCase() === name.toLowerCase()))
  if (lacking.length > 0) fail('snapshot-table', `${target.render()} lacks the snapshot columns ${lacking.join(', ')}.`)
  const added = missingColumns(context, columns, held)
  if (added.length > 0) await context.call('create_columns', target, added)

  const deletionId = await context.text('snapshot_hash_arguments', [`snapshotted_data.${query.names.dbt_scd_id}`, query.now])
  const changes = await createScratch(context, target, changesSql(query, target.render(), deletionId))
  const sql = await context.text('snapshot_merge_sql', target, changes, [...query.columns, ...meta])
  await beforeChangingRows(context)
  await statement(context, sql, { name: 'main' })
  await context.call('post_snapshot', changes)
  return changes
}
