import type { CrossDatabaseMacros } from '@dvt/adapter-sdk'
import { str } from '@dvt/jinja'

import { isNothing, optionalText, texts } from '../values/convert.ts'
import { dispatched, type Builtin, type Builtins } from './builtin.ts'

type TextMacro = Exclude<keyof CrossDatabaseMacros, 'concat' | 'listagg' | 'array_construct'>

/** dbt's names for the parameters, which callers use as keywords. */
const signatures: Readonly<Record<TextMacro, readonly string[]>> = {
  type_string: [],
  type_int: [],
  type_bigint: [],
  type_float: [],
  type_numeric: [],
  type_boolean: [],
  type_timestamp: [],
  current_timestamp: [],
  dateadd: ['datepart', 'interval', 'from_date_or_timestamp'],
  datediff: ['first_date', 'second_date', 'datepart'],
  date_trunc: ['datepart', 'date'],
  last_day: ['date', 'datepart'],
  hash: ['field'],
  length: ['expression'],
  position: ['substring_text', 'string_text'],
  replace: ['field', 'old_chars', 'new_chars'],
  right: ['string_text', 'length_expression'],
  split_part: ['string_text', 'delimiter_text', 'part_number'],
  escape_single_quotes: ['expression'],
  cast: ['field', 'type'],
  safe_cast: ['field', 'type'],
  cast_bool_to_text: ['field'],
  any_value: ['expression'],
  bool_or: ['expression'],
  array_append: ['array', 'new_element'],
  array_concat: ['array_1', 'array_2'],
  except: [],
  intersect: [],
}

function fromDialect(name: TextMacro): Builtin {
  return dispatched(signatures[name], ({ dialect: { macros } }, ...args) =>
    (macros[name] as (...text: string[]) => string).apply(macros, args.map(str)),
  )
}

export const crossDatabaseMacros: Builtins = {
  ...Object.fromEntries((Object.keys(signatures) as TextMacro[]).map((name) => [name, fromDialect(name)])),
  concat: dispatched(['fields'], ({ dialect }, fields) => dialect.macros.concat(texts(fields))),
  listagg: dispatched(
    ['measure', 'delimiter_text', 'order_by_clause', 'limit_num'],
    ({ dialect }, measure, delimiter, orderBy, limit) =>
      dialect.macros.listagg(str(measure), str(delimiter), optionalText(orderBy) || undefined, optionalText(limit) || undefined),
    { delimiter_text: "','" },
  ),
  array_construct: dispatched(['inputs', 'data_type'], ({ dialect: { macros } }, inputs, type) =>
    macros.array_construct(texts(inputs), isNothing(type) ? macros.type_int() : str(type)),
  ),
  string_literal: dispatched(['value'], (_, value) => `'${str(value)}'`),
  date: dispatched(['year', 'month', 'day'], ({ dialect }, ...parts) =>
    dialect.literal(parts.map((part, index) => str(part).padStart(index === 0 ? 4 : 2, '0')).join('-'), { kind: 'date' }),
  ),
  equals: dispatched(['expr1', 'expr2'], (_, left, right) => `(${str(left)} = ${str(right)})`),
  current_timestamp_backcompat: dispatched([], ({ dialect: { macros } }) =>
    macros.cast(macros.current_timestamp(), macros.type_timestamp()),
  ),
  current_timestamp_in_utc_backcompat: dispatched([], (context) => context.call('current_timestamp_backcompat')),
}
