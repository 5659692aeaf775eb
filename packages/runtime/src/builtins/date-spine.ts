import { str } from '@dvt/jinja'

import { statement } from '../database/statement.ts'
import { fail } from '../errors.ts'
import { dispatched, type Builtins } from './builtin.ts'

function bitsFor(bound: number): number {
  if (!(bound > 0)) fail('raised', 'upper bound must be positive')
  return Math.max(1, Math.ceil(Math.log2(bound)))
}

export const dateSpineMacros: Builtins = {
  get_powers_of_two: dispatched(['upper_bound'], (_, bound) => bitsFor(Number(str(bound)))),
  generate_series: dispatched(['upper_bound'], ({ native: { fromNothing } }, bound) => {
    const bits = Array.from({ length: bitsFor(Number(str(bound))) }, (_, index) => index)
    const digit = `(select 0 as digit${fromNothing} union all select 1${fromNothing})`
    return `select generated_number from (
  select ${bits.map((bit) => `bit${bit}.digit * ${2 ** bit}`).join(' + ')} + 1 as generated_number
  from ${bits.map((bit) => `${digit} bit${bit}`).join('\n  cross join ')}
) numbers
where generated_number <= ${str(bound)}
order by generated_number`
  }),
  get_intervals_between: dispatched(['start_date', 'end_date', 'datepart'], async (context, start, end, part) => {
    if (!context.execute) return 1
    const { table } = await statement(
      context,
      `select ${await context.text('datediff', start, end, part)}${context.native.fromNothing}`,
      { begin: false },
    )
    return table.rows[0]?.[0]
  }),
  date_spine: dispatched(['datepart', 'start_date', 'end_date'], async (context, part, start, end) => {
    const series = await context.text('generate_series', await context.call('get_intervals_between', start, end, part))
    const period = await context.text('dateadd', part, '(generated_number - 1)', start)
    return `select * from (
select ${period} as date_${str(part)} from (\n${series}\n) series
) periods
where date_${str(part)} <= ${str(end)}`
  }),
}
