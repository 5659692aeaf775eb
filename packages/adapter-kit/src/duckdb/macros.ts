import type { CrossDatabaseMacros } from '@dvt/adapter-sdk'

export const duckdbMacros: Partial<CrossDatabaseMacros> = {
  current_timestamp: () => 'now()',
  // The amount may be any expression, which INTERVAL takes only in brackets.
  dateadd: (datepart, interval, from) => `(${from} + cast(${interval} as bigint) * interval 1 ${datepart})`,
  datediff: (first, second, datepart) => {
    // dbt counts the Sundays crossed, whereas DuckDB counts whole weeks.
    const sunday = (date: string): string => `date_trunc('week', cast(${date} as date) + 1)`
    return datepart.toLowerCase() === 'week'
      ? `(date_diff('day', ${sunday(first)}, ${sunday(second)}) // 7)`
      : `date_diff('${datepart}', cast(${first} as timestamp), cast(${second} as timestamp))`
  },
  listagg: (measure, delimiter, orderBy = '', limit) =>
    limit
      ? `list_aggr((array_agg(${measure} ${orderBy}))[1:${limit}], 'string_agg', ${delimiter})`
      : `string_agg(${measure}, ${delimiter} ${orderBy})`,
}
