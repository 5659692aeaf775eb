import type { CrossDatabaseMacros } from '@dvt/adapter-sdk'

import { bareType } from './storing.ts'

const nullable = (type: string): string =>
  /^(?:Nullable|Array|Map|Tuple|LowCardinality)\(/i.test(type) ? type : `Nullable(${type})`

export const macros: Partial<CrossDatabaseMacros> = {
  type_string: () => 'String',
  type_int: () => 'Int32',
  type_bigint: () => 'Int64',
  type_float: () => 'Float64',
  type_numeric: () => 'Decimal(28, 6)',
  type_boolean: () => 'Bool',
  type_timestamp: () => bareType({ kind: 'timestamp' }),
  current_timestamp: () => 'now()',
  dateadd: (datepart, interval, from) => `date_add(${datepart}, ${interval}, ${from})`,
  // dbt's weeks start on Sunday, and ClickHouse's on Monday.
  datediff: (first, second, datepart) =>
    datepart.toLowerCase() === 'week'
      ? `dateDiff('week', addDays(${first}, 1), addDays(${second}, 1))`
      : `dateDiff('${datepart}', ${first}, ${second})`,
  last_day: (date, datepart) => `toDate32(date_add(${datepart}, 1, date_trunc('${datepart}', ${date}))) - 1`,
  hash: (field) => `lower(hex(MD5(toString(${field}))))`,
  length: (expression) => `lengthUTF8(${expression})`,
  position: (substring, string) => `positionUTF8(${string}, ${substring})`,
  replace: (field, oldChars, newChars) => `replaceAll(${field}, ${oldChars}, ${newChars})`,
  right: (string, length) => `rightUTF8(${string}, ${length})`,
  // An array cannot be NULL, so the text must not be either while it is split.
  split_part: (string, delimiter, part) =>
    `if(isNull(${string}), NULL, splitByString(${delimiter}, ifNull(${string}, ''))[${part}])`,
  escape_single_quotes: (text) => text.replaceAll("'", "\\'"),
  cast: (field, type) => `cast(${field} as ${nullable(type)})`,
  safe_cast: (field, type) => `accurateCastOrNull(${field}, '${type.replaceAll("'", "\\'")}')`,
  cast_bool_to_text: (field) => `toString(cast(${field} as Nullable(Bool)))`,
  any_value: (expression) => `any(${expression})`,
  bool_or: (expression) => `max(${expression}) > 0`,
  listagg,
  array_construct: (inputs, type) => (inputs.length > 0 ? `[${inputs.join(', ')}]` : `cast([] as Array(${type}))`),
  array_append: (array, element) => `arrayPushBack(${array}, ${element})`,
  array_concat: (first, second) => `arrayConcat(${first}, ${second})`,
  // Without DISTINCT these keep duplicates.
  except: () => 'except distinct',
  intersect: () => 'intersect distinct',
}

/** Aggregates take no ORDER BY, so rows are gathered with their keys and sorted as an array, in the last key's direction. */
function listagg(measure: string, delimiter: string, orderBy?: string, limit?: string): string {
  const [, distinct, value = measure] = /^\s*(distinct\s)?(.*)$/is.exec(measure) ?? []
  const keys = orderBy?.replace(/^\s*order\s+by\s/i, '').replaceAll(/\s(?:asc|desc)\b/gi, '')
  const sort = /\sdesc\s*$/i.test(orderBy ?? '') ? 'arrayReverseSort' : 'arraySort'
  const gathered = keys
    ? `arrayMap(pair -> pair.1, ${sort}(pair -> pair.2, groupArrayIf((${value}, tuple(${keys})), isNotNull(${value}))))`
    : `groupArray(${value})`
  const all = distinct ? `arrayDistinct(${gathered})` : gathered
  return `arrayStringConcat(${limit ? `arraySlice(${all}, 1, ${limit})` : all}, ${delimiter})`
}
