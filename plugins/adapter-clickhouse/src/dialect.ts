import { conditionsFrom } from '@dvt/adapter-kit'
import { defineDialect, type Dialect } from '@dvt/adapter-sdk'

import { invalid, values } from './conditions.ts'
import { literal } from './literals.ts'
import { macros } from './macros.ts'
import { nameRules } from './names.ts'
import { native } from './native.ts'
import { clickhousePublisher } from './publish.ts'
import { readColumn } from './reading.ts'
import { storeColumn } from './storing.ts'
import { wholeQuery } from './whole-query.ts'

const quoteIfNeeded = (name: string): string => dialect.names.quoteIfNeeded(name)

export const dialect: Dialect = defineDialect({
  names: nameRules,
  literal,
  readColumn: (column) => readColumn(column, quoteIfNeeded(column.name)),
  storeColumn,
  condition: conditionsFrom({ ...values, quoteIfNeeded, invalid }),
  wholeQuery,
  publisher: clickhousePublisher,
  native,
  macros,
})
