import { fail } from '../errors.ts'
import { builtInMethod } from '../library/collection-methods.ts'
import type { MaybeAsync } from '../maybe-async.ts'
import { Dict, PySet } from './dict.ts'
import { codePoints, expectInt } from './protocols.ts'
import { HostObject, isInt, noKwargs, Tuple, typeName, Undefined, type CallSite, type Kwargs, type Value } from './value.ts'

/** The only way to an attribute: a host's own answer or a table of methods, never a JavaScript property. */
export function ownAttribute(value: Value, name: string): Value | undefined {
  const found = value instanceof HostObject ? value.getAttribute?.(name) : undefined
  return found === undefined ? builtInMethod(value, name) : found
}

function sequenceOf(value: Value): string | readonly Value[] | undefined {
  if (typeof value === 'string') return codePoints(value)
  if (Array.isArray(value)) return value
  return value instanceof HostObject && !(value instanceof Dict || value instanceof PySet) ? value.iterate?.() : undefined
}

function ownItem(value: Value, key: Value): Value | undefined {
  if (value instanceof HostObject && value.getItem) return value.getItem(key)
  return isInt(key) || typeof key === 'boolean' ? sequenceOf(value)?.at(Number(key)) : undefined
}

/** `value.name`, as a template sees it: the attribute, else the item. */
export function getAttribute(value: Value, name: string): Value | undefined {
  const found = ownAttribute(value, name)
  return found === undefined ? ownItem(value, name) : found
}

/** `value[key]`: the item, else the attribute. */
export function getItem(value: Value, key: Value): Value | undefined {
  const found = ownItem(value, key)
  return found === undefined && typeof key === 'string' ? ownAttribute(value, key) : found
}

export function getSlice(value: Value, start: Value, stop: Value, stride: Value): Value {
  if (value instanceof Undefined) return value.getItem()
  const items = sequenceOf(value) ?? fail('type', `'${typeName(value)}' object cannot be sliced`)
  const step = expectInt(stride, 1)
  if (step === 0) fail('value', 'slice step cannot be zero')
  const [lowest, highest] = step > 0 ? [0, items.length] : [-1, items.length - 1]
  const bound = (index: Value, fallback: number): number => {
    if (index === null) return fallback
    const position = expectInt(index)
    return Math.min(highest, Math.max(lowest, position < 0 ? position + items.length : position))
  }
  const from = bound(start, step > 0 ? lowest : highest)
  const to = bound(stop, step > 0 ? highest : lowest)
  if (typeof items === 'string' && step === 1) return items.slice(from, to)
  const picked: Value[] = []
  for (let index = from; step > 0 ? index < to : index > to; index += step) picked.push(items[index] ?? null)
  if (typeof value === 'string') return (picked as string[]).join('')
  return value instanceof Tuple ? new Tuple(picked) : picked
}

export function callValue(
  callee: Value,
  args: readonly Value[] = [],
  kwargs: Kwargs = noKwargs,
  site?: CallSite,
): MaybeAsync<Value> {
  if (callee instanceof HostObject && callee.call) return callee.call(args, kwargs, site)
  return fail('type', `'${typeName(callee)}' object is not callable`)
}

/** For a key function or a replacement, which cannot wait. */
export function callAtOnce(callee: Value, args: readonly Value[]): Value {
  const result = callValue(callee, args)
  if (!(result instanceof Promise)) return result
  result.catch(() => undefined)
  return fail('unsupported', 'A macro that waits for a query cannot be used as a callback.')
}
