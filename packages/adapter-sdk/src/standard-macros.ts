import type { CrossDatabaseMacros } from './cross-database-macros.ts'

/** dbt's defaults, with `overrides` on top. A default that is built from other macros uses the overridden ones. */
export function standardMacros(overrides: Partial<CrossDatabaseMacros> = {}): CrossDatabaseMacros {
  const macros: CrossDatabaseMacros = {
    type_string: () => 'TEXT',
    type_int: () => 'integer',
    type_bigint: () => 'bigint',
    type_float: () => 'float',
    type_numeric: () => 'numeric(28,6)',
    type_boolean: () => 'boolean',
    type_timestamp: () => 'timestamp',
    current_timestamp: () => 'current_timestamp',
    dateadd: (datepart, interval, from) => `dateadd(${datepart}, ${interval}, ${from})`,
    datediff: (first, second, datepart) => `datediff(${datepart}, ${first}, ${second})`,
    date_trunc: (datepart, date) => `date_trunc('${datepart}', ${date})`,
    last_day: (date, datepart) =>
      macros.cast(macros.dateadd('day', '-1', macros.dateadd(datepart, '1', macros.date_trunc(datepart, date))), 'date'),
    concat: (fields) => fields.join(' || '),
    hash: (field) => `md5(${macros.cast(field, macros.type_string())})`,
    length: (expression) => `length(${expression})`,
    position: (substring, string) => `position(${substring} in ${string})`,
    replace: (field, oldChars, newChars) => `replace(${field}, ${oldChars}, ${newChars})`,
    right: (string, length) => `right(${string}, ${length})`,
    split_part: (string, delimiter, partNumber) => `split_part(${string}, ${delimiter}, ${partNumber})`,
    escape_single_quotes: (text) => text.replaceAll("'", "''"),
    cast: (field, type) => `cast(${field} as ${type})`,
    safe_cast: (field, type) => macros.cast(field, type),
    cast_bool_to_text: (field) => macros.cast(field, macros.type_string()),
    any_value: (expression) => `any_value(${expression})`,
    bool_or: (expression) => `bool_or(${expression})`,
    listagg: (measure, delimiter, orderBy, limit) => {
      const order = orderBy ? ` within group (${orderBy})` : ''
      return limit
        ? `array_to_string(array_slice(array_agg(${measure})${order}, 0, ${limit}), ${delimiter})`
        : `listagg(${measure}, ${delimiter})${order}`
    },
    array_construct: (inputs, type) => (inputs.length > 0 ? `array[${inputs.join(', ')}]` : `cast(array[] as ${type}[])`),
    array_append: (array, element) => `array_append(${array}, ${element})`,
    array_concat: (first, second) => `array_cat(${first}, ${second})`,
    except: () => 'except',
    intersect: () => 'intersect',
    ...overrides,
  }
  return macros
}
