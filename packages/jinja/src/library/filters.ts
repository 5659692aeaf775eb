import { fail } from '../errors.ts'
import type { Kwargs, Value } from '../values/value.ts'
import { methods, type Methods } from './method.ts'
import { numberFilters } from './number-filters.ts'
import { sequenceFilters } from './sequence-filters.ts'
import { textFilters } from './text-filters.ts'

let filters: Methods<Value> | undefined

/** Gathered on first use, because `map` needs this table and is also in it. */
function allFilters(): Methods<Value> {
  return (filters ??= methods({ ...textFilters, ...numberFilters, ...sequenceFilters }))
}

export function isFilter(name: string): boolean {
  return allFilters().has(name)
}

export function applyFilter(name: string, value: Value, args: readonly Value[], kwargs: Kwargs): Value {
  return (allFilters().get(name) ?? fail('undefined', `No filter named '${name}'.`))(value, args, kwargs, name)
}
