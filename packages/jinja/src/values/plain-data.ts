import { parseDateTime } from '../modules/datetime.ts'
import { Dict } from './dict.ts'
import { str } from './printing.ts'
import { Float, HostObject, int, type Value } from './value.ts'

/** Deep copy. Plain objects and Maps become dicts, Dates UTC datetimes, `undefined` None. Host objects pass through. */
export function fromJs(data: unknown): Value {
  if (typeof data === 'string' || typeof data === 'number' || typeof data === 'boolean') return data
  if (typeof data === 'bigint') return int(data)
  if (typeof data !== 'object' || data === null) return null
  if (data instanceof HostObject) return data
  if (Array.isArray(data) || data instanceof Set) return Array.from(data as Iterable<unknown>, (item) => fromJs(item))
  if (data instanceof Date) return parseDateTime(data.toISOString())
  const dict = new Dict()
  for (const [key, item] of data instanceof Map ? (data as Map<unknown, unknown>) : Object.entries(data))
    dict.set(fromJs(key), fromJs(item))
  return dict
}

/** Deep copy. Dicts become plain objects, tuples and sets arrays, dates ISO text, Undefined `undefined`. Other host objects pass through. */
export function toJs(value: Value): unknown {
  if (Array.isArray(value)) return value.map(toJs)
  if (!(value instanceof HostObject)) return value
  if (value instanceof Float) return value.value
  if (value.toJs) return value.toJs()
  // `fromEntries` defines its keys, so one named `__proto__` stays a key.
  if (value.entries) return Object.fromEntries(Array.from(value.entries(), ([key, item]) => [str(key), toJs(item)]))
  return value.iterate ? value.iterate().map(toJs) : value
}
