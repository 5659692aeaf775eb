import { defineDialect, type Dialect } from '@dvt/adapter-sdk'

import { sqliteCondition } from './conditions.ts'
import { sqliteLiteral } from './literals.ts'
import { sqliteMacros } from './macros.ts'
import { sqliteNames } from './names.ts'
import { sqliteNative } from './native.ts'
import { sqlitePublisher } from './publish.ts'
import { readColumn } from './reading.ts'
import { storeColumn } from './storing.ts'

export const dialect: Dialect = defineDialect({
  names: sqliteNames,
  literal: sqliteLiteral,
  readColumn,
  storeColumn,
  condition: sqliteCondition,
  native: sqliteNative,
  publisher: sqlitePublisher,
  macros: sqliteMacros,
})
