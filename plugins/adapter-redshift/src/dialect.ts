import { conservativeConditions, postgresDialect } from '@dvt/adapter-kit'
import {
  columnDefinitions,
  defineDialect,
  type Dialect,
  DvtError,
  keysMatch,
  type Publisher,
  type Spelling,
  standardPublisher,
  standardPublishSql,
} from '@dvt/adapter-sdk'

import { redshiftLiteral } from './literals.ts'
import { redshiftNative, tableOptions } from './native.ts'
import { longerThan, redshiftStorage } from './types.ts'

function publisher(spelling: Spelling): Publisher {
  const { names, relation } = spelling
  const standard = standardPublishSql(spelling)
  return standardPublisher(spelling, {
    createTable: (table, columns, { config }) => [
      `CREATE TABLE ${relation(table)} (${columnDefinitions(spelling, columns)})${tableOptions(config)}`,
    ],
    alter(change, request) {
      if (change.kind !== 'widen') return standard.alter(change, request)
      // ALTER COLUMN changes only a VARCHAR's size, and not inside a transaction.
      const [table, column] = [relation(request.target), names.quote(change.column.name)]
      return [
        `ALTER TABLE ${table} ADD COLUMN dvt_widened ${change.column.nativeType}`,
        `UPDATE ${table} SET dvt_widened = ${column}`,
        `ALTER TABLE ${table} DROP COLUMN ${column}`,
        `ALTER TABLE ${table} RENAME COLUMN dvt_widened TO ${column}`,
      ]
    },
    deleteMatching: (upsert, { target, staging }) => [
      `DELETE FROM ${relation(target)} USING ${relation(staging)} staged WHERE ${keysMatch(spelling, upsert, 'staged', names.quote(target.identifier))}`,
    ],
    hasType: (column, nativeType) =>
      nativeType === 'varbyte' ? column.type.kind === 'bytes' : standard.hasType(column, nativeType),
    limits({ nativeType, type }) {
      const size = /^(?:char|varbyte|binary).*\((\d+)\)$/.exec(nativeType)?.[1]
      return size === undefined ? [] : [longerThan(Number(size), type)]
    },
  })
}

const quote = (name: string): string => postgresDialect.names.quote(name)

export const dialect: Dialect = defineDialect({
  ...postgresDialect,
  // Redshift reserves many words that Postgres does not, and by default folds even a quoted name.
  names: { maxLength: { size: 127, unit: 'bytes' }, ignoresCase: { relations: false, columns: true } },
  relation: ({ schema, identifier }) => [...(schema === undefined ? [] : [schema]), identifier].map(quote).join('.'),
  literal: redshiftLiteral,
  readColumn(column) {
    const name = quote(column.name)
    if (column.type.kind === 'bytes') return { select: `to_hex(${name})` }
    // Redshift cannot cast a boolean to text.
    if (column.type.kind === 'boolean') return { select: `case when ${name} then 'true' when not ${name} then 'false' end` }
    return { ...postgresDialect.readColumn(column), select: name }
  },
  storeColumn: redshiftStorage,
  condition: conservativeConditions({ quoteIfNeeded: quote, literal: redshiftLiteral }),
  wholeQuery: undefined,
  native: redshiftNative,
  publisher,
  macros: {
    current_timestamp: () => 'getdate()',
    dateadd: (datepart, interval, from) => `dateadd(${datepart}, ${interval}, ${from})`,
    datediff: (first, second, datepart) => `datediff(${datepart}, ${first}, ${second})`,
    length: (expression) => `len(${expression})`,
    cast_bool_to_text: (field) => `case when ${field} then 'true' when not (${field}) then 'false' end`,
    split_part: (...parts) => postgresDialect.macros.split_part(...parts),
    listagg(measure, delimiter, orderBy, limit) {
      const all = `listagg(${measure}, ${delimiter})${orderBy ? ` within group (${orderBy})` : ''}`
      if (!limit) return all
      const fix = 'Keep the first rows of each group with row_number(), and aggregate those.'
      throw new DvtError({ code: 'DVT401', message: 'listagg takes no limit on Redshift.', fix })
    },
    array_construct: (inputs) => `array(${inputs.join(', ')})`,
    array_append: (array, element) => `array_concat(${array}, array(${element}))`,
    array_concat: (first, second) => `array_concat(${first}, ${second})`,
  },
})
