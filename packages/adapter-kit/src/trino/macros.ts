import type { CrossDatabaseMacros } from '@dvt/adapter-sdk'

/** Trino counts whole units, where dbt counts the boundaries crossed. Weeks start on Sunday. */
function datediff(first: string, second: string, datepart: string): string {
  const unit = datepart.toLowerCase()
  const start = (value: string): string => {
    const moment = `cast(${value} as timestamp(6))`
    return `date_trunc('${unit}', ${unit === 'week' ? `${moment} + interval '1' day` : moment})`
  }
  return `date_diff('${unit}', ${start(first)}, ${start(second)})`
}

export const trinoMacros: Partial<CrossDatabaseMacros> = {
  type_string: () => 'varchar',
  type_float: () => 'double',
  type_numeric: () => 'decimal(28,6)',
  dateadd: (datepart, interval, from) => `date_add('${datepart}', ${interval}, ${from})`,
  datediff,
  concat: (fields) => (fields.length === 1 ? `${fields[0]}` : `concat(${fields.join(', ')})`),
  hash: (field) => `lower(to_hex(md5(to_utf8(cast(${field} as varchar)))))`,
  right: (string, length) => `substr(${string}, greatest(length(${string}) - (${length}), 0) + 1)`,
  split_part: (string, delimiter, partNumber) =>
    partNumber.trim().startsWith('-')
      ? `element_at(split(${string}, ${delimiter}), ${partNumber})`
      : `split_part(${string}, ${delimiter}, ${partNumber})`,
  safe_cast: (field, type) => `try_cast(${field} as ${type})`,
  any_value: (expression) => `arbitrary(${expression})`,
  listagg: (measure, delimiter, orderBy = '', limit) => {
    const values = `array_agg(${measure} ${orderBy})`
    return `array_join(${limit ? `slice(${values}, 1, ${limit})` : values}, ${delimiter})`
  },
  array_construct: (inputs, type) => (inputs.length > 0 ? `array[${inputs.join(', ')}]` : `cast(array[] as array(${type}))`),
  array_append: (array, element) => `concat(${array}, array[${element}])`,
  array_concat: (first, second) => `concat(${first}, ${second})`,
}
