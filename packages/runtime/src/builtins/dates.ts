import { andThen, callValue, compare, getAttribute, HostObject, modules, str, type MaybeAsync, type Value } from '@dvt/jinja'

import { fail } from '../errors.ts'
import { field, isNothing } from '../values/convert.ts'
import { macro, type Builtins } from './builtin.ts'

const datetime = (name: string): Value => field(getAttribute(modules, 'datetime'), name)

function parse(text: Value, format: Value): MaybeAsync<Value> {
  return callValue(field(datetime('datetime'), 'strptime'), [str(text), format])
}

async function datesInRange(first: Value, last: Value, inFormat: Value, outFormat: Value): Promise<Value[]> {
  const [start, end] = [await parse(first, inFormat), await parse(isNothing(last) ? first : last, inFormat)]
  if (compare(start, end) > 0) fail('raised', `The start date ${str(start)} is after the end date ${str(end)}.`)
  const oneDay = await callValue(datetime('timedelta'), [1])
  const dates: Value[] = []
  for (
    let day: Value | undefined = start;
    day instanceof HostObject && compare(day, end) <= 0;
    day = day.operate?.('+', oneDay, false)
  ) {
    dates.push(isNothing(outFormat) ? day : await callValue(field(day, 'strftime'), [outFormat]))
  }
  return dates
}

const compact = '%Y%m%d'

export const dateMacros: Builtins = {
  convert_datetime: macro(['date_str', 'date_fmt'], (_, text, format) => parse(text, format)),
  dates_in_range: macro(['start_date_str', 'end_date_str', 'in_fmt', 'out_fmt'], (_, ...args) => datesInRange(...args), {
    in_fmt: compact,
    out_fmt: compact,
  }),
  partition_range: macro(
    ['raw_partition_date', 'date_fmt'],
    (_, range, format) => {
      const [first = '', last = null] = str(range).split(',')
      return datesInRange(first, last, format, compact)
    },
    { date_fmt: compact },
  ),
  py_current_timestring: macro([], () =>
    andThen(callValue(field(datetime('datetime'), 'now')), (now) => callValue(field(now, 'strftime'), ['%Y%m%d%H%M%S%f'])),
  ),
}
