import { conservativeConditions } from '@dvt/adapter-kit'
import { type CrossDatabaseMacros, defineDialect, type LogicalType, standardLiteral, type TextValue } from '@dvt/adapter-sdk'

import { bigqueryString, quoteIfNeeded, quoteName } from './names.ts'
import { bigqueryNative } from './native.ts'
import { bigqueryPublisher } from './publish.ts'
import { bigqueryStorage } from './storing.ts'
import { withoutSizes } from './types.ts'

function literal(value: TextValue, type: LogicalType): string {
  if (value === null) return 'NULL'
  const name = withoutSizes(bigqueryStorage({ name: '', type }).nativeType)
  if (name === 'BOOL' || name === 'INT64') return standardLiteral(value, type, bigqueryString)
  if (name === 'FLOAT64') return `CAST(${bigqueryString(value.replace('-nan', 'nan'))} AS FLOAT64)`
  if (name === 'BYTES') return `FROM_HEX(${bigqueryString(value)})`
  // A bare number with a fraction would be a double.
  return name === 'STRING' || name.includes('<') ? bigqueryString(value) : `${name} ${bigqueryString(value)}`
}

const macros: Partial<CrossDatabaseMacros> = {
  type_string: () => 'string',
  type_int: () => 'int64',
  type_bigint: () => 'int64',
  type_float: () => 'float64',
  type_numeric: () => 'numeric',
  current_timestamp: () => 'current_timestamp()',
  dateadd: (datepart, interval, from) => `datetime_add(cast(${from} as datetime), interval ${interval} ${datepart})`,
  datediff: (first, second, datepart) => `datetime_diff(cast(${second} as datetime), cast(${first} as datetime), ${datepart})`,
  date_trunc: (datepart, date) => `timestamp_trunc(cast(${date} as timestamp), ${datepart})`,
  hash: (field) => `to_hex(md5(cast(${field} as string)))`,
  position: (substring, string) => `strpos(${string}, ${substring})`,
  split_part(string, delimiter, part) {
    const parts = `split(${string}, ${delimiter})`
    return `${parts}[safe_ordinal(if(${part} < 0, array_length(${parts}) + 1 + (${part}), ${part}))]`
  },
  escape_single_quotes: (text) => text.replaceAll("'", "\\'"),
  safe_cast: (field, type) => `safe_cast(${field} as ${type})`,
  bool_or: (expression) => `logical_or(${expression})`,
  listagg: (measure, delimiter, orderBy, limit) =>
    `string_agg(${measure}, ${delimiter}${orderBy ? ` ${orderBy}` : ''}${limit ? ` limit ${limit}` : ''})`,
  array_construct: (inputs, type) => (inputs.length > 0 ? `[${inputs.join(', ')}]` : `array<${type}>[]`),
  array_append: (array, element) => `array_concat(${array}, [${element}])`,
  array_concat: (first, second) => `array_concat(${first}, ${second})`,
  except: () => 'except distinct',
  intersect: () => 'intersect distinct',
}

export const dialect = defineDialect({
  names: {
    quote: quoteName,
    quoteIfNeeded,
    folds: 'none',
    ignoresCase: { relations: false, columns: true },
    maxLength: { size: 300, unit: 'characters' },
  },
  literal,
  storeColumn: bigqueryStorage,
  condition: conservativeConditions({ quoteIfNeeded, literal }),
  native: bigqueryNative,
  publisher: bigqueryPublisher,
  macros,
})
