import { defineDialect, type Dialect } from '@dvt/adapter-sdk'

import { mysqlCondition } from './conditions.ts'
import type { MysqlFlavor } from './flavor.ts'
import { mysqlLiteral } from './literals.ts'
import { mysqlMacros } from './macros.ts'
import { mysqlNames } from './names.ts'
import { mysqlNative } from './native.ts'
import { mysqlPublisher } from './publish.ts'
import { readColumn } from './reading.ts'
import { storeColumn } from './storing.ts'
import { mysqlWholeQuery } from './whole-query.ts'

export function mysqlDialect(flavor: MysqlFlavor): Dialect {
  return defineDialect({
    names: mysqlNames,
    literal: mysqlLiteral,
    readColumn,
    storeColumn: (column) => storeColumn(flavor, column),
    condition: mysqlCondition,
    wholeQuery: mysqlWholeQuery(flavor),
    native: mysqlNative,
    publisher: mysqlPublisher,
    macros: mysqlMacros(flavor),
  })
}
