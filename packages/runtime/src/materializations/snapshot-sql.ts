import type { SnapshotSettings } from './snapshot-settings.ts'

/** What a snapshot's queries are made of. All of it is SQL. */
export interface SnapshotQuery extends SnapshotSettings {
  /** The snapshot's query, in brackets, and its columns. */
  readonly source: string
  readonly columns: readonly string[]
  /** Over the source's columns. */
  readonly updatedAt: string
  readonly scdId: string
  /** Over `snapshotted_data` and `source_data`. */
  readonly rowChanged: string
  readonly now: string
  /** Whether some key is NULL. Matching NULLs defeats a hash join, so it is done only then. */
  readonly nullKeys: boolean
}

interface Version {
  readonly id: string
  readonly updatedAt: string
  readonly from: string
  readonly to?: string
  readonly deleted?: boolean
}

function versionColumns({ names, openEnd, hardDeletes }: SnapshotQuery, version: Version): string[] {
  const { id, updatedAt, from, deleted } = version
  // CASE gives the NULL a type. NULLIF would turn a time into text on some engines.
  const to = version.to ?? `case when 1 = 0 then ${from} else ${openEnd} end`
  return [
    `${id} as ${names.dbt_scd_id}`,
    `${updatedAt} as ${names.dbt_updated_at}`,
    `${from} as ${names.dbt_valid_from}`,
    `${to} as ${names.dbt_valid_to}`,
    // CASE makes room for either word, where a column takes its length from its first value.
    ...(hardDeletes === 'new_record'
      ? [`case when 1 = ${deleted ? 1 : 0} then 'True' else 'False' end as ${names.dbt_is_deleted}`]
      : []),
  ]
}

export function firstVersionsSql(query: SnapshotQuery): string {
  const version = versionColumns(query, { id: query.scdId, updatedAt: query.updatedAt, from: query.updatedAt })
  return `select ${[...query.columns, ...version].join(',\n  ')}\nfrom ${query.source} staged`
}

/**
 * The rows that `snapshot_merge_sql` applies. No version ends before it starts, even where `updated_at` runs ahead of the
 * engine's clock or goes backwards: a change takes effect no earlier than the start of the version that it ends.
 */
export function changesSql(query: SnapshotQuery, target: string, deletionId: string): string {
  const { keys, names, hardDeletes, now } = query
  const keyColumns = keys.map((key, index) => `${key} as dbt_unique_key_${index}`).join(', ')
  const current = `(select staged.*, ${keyColumns}, ${query.updatedAt} as dbt_new_time, ${query.scdId} as dbt_new_id
  from ${query.source} staged) source_data`
  const open = `(select held.*, ${keyColumns} from ${target} held where ${query.isOpen('held')}) snapshotted_data`
  const sameKey = keys
    .map((_, index) => {
      const [left, right] = [`snapshotted_data.dbt_unique_key_${index}`, `source_data.dbt_unique_key_${index}`]
      return query.nullKeys ? `(${left} = ${right} or (${left} is null and ${right} is null))` : `${left} = ${right}`
    })
    .join(' and ')

  // The ids tell which side of a join is missing. A key may be NULL, and some optimisers fold a constant marker away.
  const oldId = `snapshotted_data.${names.dbt_scd_id}`
  const oldStart = `snapshotted_data.${names.dbt_valid_from}`
  const notBeforeStart = (time: string): string => `case when ${oldStart} > ${time} then ${oldStart} else ${time} end`
  const [changedAt, deletedAt] = [notBeforeStart('source_data.dbt_new_time'), notBeforeStart(now)]
  const wasDeleted = `coalesce(snapshotted_data.${names.dbt_is_deleted}, 'False') = 'True'`
  const changed = hardDeletes === 'new_record' ? `(${query.rowChanged} or ${wasDeleted})` : `(${query.rowChanged})`
  const gone = `${open}\nleft join ${current} on ${sameKey}\nwhere source_data.dbt_new_id is null${hardDeletes === 'new_record' ? ` and not (${wasDeleted})` : ''}`

  const select = (change: string, table: string, version: Version, from: string): string => {
    const columns = [
      `'${change}' as dbt_change_type`,
      ...query.columns.map((column) => `${table}.${column}`),
      ...versionColumns(query, version),
    ]
    return `select ${columns.join(',\n  ')}\nfrom ${from}`
  }
  const updatedAt = 'source_data.dbt_new_time'
  return [
    select(
      'insert',
      'source_data',
      { id: 'source_data.dbt_new_id', updatedAt, from: changedAt },
      `${current}\nleft join ${open} on ${sameKey}\nwhere ${oldId} is null or ${changed}`,
    ),
    select(
      'update',
      'source_data',
      { id: oldId, updatedAt, from: changedAt, to: changedAt },
      `${current}\njoin ${open} on ${sameKey}\nwhere ${changed}`,
    ),
    hardDeletes !== 'ignore' &&
      select('delete', 'source_data', { id: oldId, updatedAt: now, from: deletedAt, to: deletedAt }, gone),
    hardDeletes === 'new_record' &&
      select('insert', 'snapshotted_data', { id: deletionId, updatedAt: now, from: deletedAt, deleted: true }, gone),
  ]
    .filter(Boolean)
    .join('\n\nunion all\n\n')
}
