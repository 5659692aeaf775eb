import { type CrossDatabaseMacros, DvtError } from '@dvt/adapter-sdk'

const unitSeconds: Readonly<Record<string, string>> = {
  day: '86400',
  week: '604800',
  hour: '3600',
  minute: '60',
  second: '1',
  millisecond: '0.001',
  microsecond: '0.000001',
}

const unitsPerYear: Readonly<Record<string, number>> = { year: 1, quarter: 4, month: 12 }

/** The boundaries crossed, as dbt counts them. Weeks start on Sunday. */
function datediff(first: string, second: string, datepart: string): string {
  const unit = datepart.toLowerCase()
  const perYear = unitsPerYear[unit]
  const seconds = unitSeconds[unit]
  if (perYear) {
    const ordinal = (date: string): string =>
      `(date_part('year', (${date})::date)${perYear > 1 ? ` * ${perYear} + date_part('${unit}', (${date})::date)` : ''})`
    return `(${ordinal(second)} - ${ordinal(first)})`
  }
  if (!seconds) {
    const fix = `Use one of ${[...Object.keys(unitsPerYear), ...Object.keys(unitSeconds)].join(', ')}.`
    throw new DvtError({ code: 'DVT401', message: `datediff has no date part '${datepart}' on Postgres.`, fix })
  }
  if (unit === 'day') return `((${second})::date - (${first})::date)`
  if (unit === 'week') {
    const sunday = (date: string): string => `((${date})::date - date_part('dow', (${date})::date)::int)`
    return `((${sunday(second)} - ${sunday(first)}) / 7)`
  }
  const start = (time: string): string => `date_trunc('${unit}', (${time})::timestamp)`
  return `(extract(epoch from ${start(second)} - ${start(first)}) / ${seconds})::double precision`
}

export const postgresMacros: Partial<CrossDatabaseMacros> = {
  current_timestamp: () => 'now()',
  // An interval has no unit for quarters.
  dateadd: (datepart, interval, from) =>
    `(${from} + interval '${datepart.toLowerCase() === 'quarter' ? '3 month' : `1 ${datepart}`}' * (${interval}))`,
  datediff,
  // The function of that name came in version 16.
  any_value: (expression) => `min(${expression})`,
  // Counting from the end came in version 14.
  split_part: (string, delimiter, partNumber) =>
    partNumber.trim().startsWith('-')
      ? `reverse(split_part(reverse(${string}), reverse(${delimiter}), -(${partNumber})))`
      : `split_part(${string}, ${delimiter}, ${partNumber})`,
  listagg: (measure, delimiter, orderBy = '', limit) =>
    limit
      ? `array_to_string((array_agg(${measure} ${orderBy}))[1:${limit}], ${delimiter})`
      : `string_agg(${measure}, ${delimiter} ${orderBy})`,
}
