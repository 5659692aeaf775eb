import { defineDialect, type Dialect, quoteText, standardLiteral } from '@dvt/adapter-sdk'

import { storeColumn } from './types.ts'

/** Standard SQL, apart from what is given here. With no `condition`, no filter is pushed down: that is slower, and always right. */
export const dialect: Dialect = defineDialect({
  names: { folds: 'none', hasDatabases: false, ignoresCase: { relations: true, columns: true } },
  storeColumn,
  readColumn({ name, nativeType, readAs }) {
    const select = dialect.names.quote(name)
    // This driver drops a byte-order mark from the start of a value, so text travels behind a dot.
    return nativeType === 'VARCHAR' && !readAs ? { select: `'.' || ${select}`, decode: (text) => `substr(${text}, 2)` } : { select }
  },
  literal(value, type) {
    if (value !== null && type.kind === 'bytes') return `unhex(${quoteText(value)})`
    if (value !== null && type.kind === 'timestamptz') return `timestamptz ${quoteText(value)}`
    return standardLiteral(value, type)
  },
  macros: {
    dateadd: (datepart, amount, from) => `(${from} + (${amount}) * interval 1 ${datepart})`,
    datediff(first, second, datepart) {
      if (datepart !== 'week') return `date_diff('${datepart}', ${first}, ${second})`
      // dbt counts the Sundays that are crossed.
      const week = (date: string) => `date_trunc('week', cast(${date} as date) + 1)`
      return `(date_diff('day', ${week(first)}, ${week(second)}) // 7)`
    },
    listagg: (measure, delimiter, orderBy = '', limit = '-1') =>
      `array_to_string(array_agg(${measure} ${orderBy})[1:${limit}], ${delimiter})`,
  },
})
