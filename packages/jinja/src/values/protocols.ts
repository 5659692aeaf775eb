import { fail } from '../errors.ts'
import { Dict } from './dict.ts'
import { Float, HostObject, isInt, Tuple, typeName, Undefined, type Value } from './value.ts'

const surrogate = /[\uD800-\uDFFF]/

/** Text that can be indexed by code point, as Python does. Most text already can. */
export function codePoints(text: string): string | string[] {
  return surrogate.test(text) ? Array.from(text) : text
}

export function iterate(value: Value): readonly Value[] {
  if (Array.isArray(value)) return value
  if (typeof value === 'string') return Array.from(value)
  if (value instanceof HostObject && value.iterate) return value.iterate()
  if (isMapping(value)) return Array.from(entriesOf(value), ([key]) => key)
  return fail('type', `'${typeName(value)}' object is not iterable`)
}

export function isMapping(value: Value): boolean {
  return value instanceof HostObject && value.entries !== undefined
}

export function entriesOf(value: Value): Iterable<readonly [Value, Value]> {
  if (value instanceof HostObject && value.entries) return value.entries()
  return value instanceof Undefined ? value.fail() : fail('type', `'${typeName(value)}' object is not a mapping`)
}

/** What `dict(source, **kwargs)` and `update` add. */
export function updateDict(dict: Dict, source: Value | undefined, kwargs: Iterable<readonly [Value, Value]>): Dict {
  if (source !== undefined) {
    for (const pair of isMapping(source) ? entriesOf(source) : iterate(source).map(iterate)) {
      if (pair.length !== 2) fail('value', `dictionary update sequence element has length ${pair.length}; 2 is required`)
      dict.set(pair[0] ?? null, pair[1] ?? null)
    }
  }
  for (const [key, value] of kwargs) dict.set(key, value)
  return dict
}

export function lengthOf(value: Value): number {
  if (typeof value === 'string') return codePoints(value).length
  if (Array.isArray(value)) return value.length
  const length = value instanceof HostObject ? (value.length?.() ?? value.iterate?.().length) : undefined
  return length ?? fail('type', `object of type '${typeName(value)}' has no len()`)
}

export function isTruthy(value: Value): boolean {
  if (typeof value !== 'object') return typeof value === 'number' ? value !== 0 : Boolean(value)
  if (value === null) return false
  if (Array.isArray(value)) return value.length > 0
  if (value instanceof Float) return value.value !== 0
  return value.isTruthy?.() ?? (value.length?.() ?? value.iterate?.().length) !== 0
}

export function expectInt(value: Value | undefined, fallback?: number): number {
  if ((value === undefined || value === null) && fallback !== undefined) return fallback
  if (value instanceof Undefined) value.fail()
  if (isInt(value) || typeof value === 'boolean') return Number(value)
  return fail('type', `'${typeName(value ?? null)}' object cannot be interpreted as an integer`)
}

export function expectText(value: Value | undefined, fallback?: string): string {
  if (typeof value === 'string') return value
  if ((value === undefined || value === null) && fallback !== undefined) return fallback
  return value instanceof Undefined ? value.fail() : fail('type', `expected str, not ${typeName(value ?? null)}`)
}

export function flag(value: Value | undefined): boolean {
  return value !== undefined && isTruthy(value)
}

/** `value` unless it is absent. None is a value, so `??` will not do. */
export function given(value: Value | undefined, fallback: Value): Value {
  return value === undefined ? fallback : value
}

export function pairsOf(mapping: Value): Tuple[] {
  return Array.from(entriesOf(mapping), (pair) => new Tuple(pair))
}

/** What Python gives as a generator: always true, even when empty. */
export class Generated extends HostObject {
  readonly typeName = 'generator'
  private readonly items: readonly Value[]

  constructor(items: readonly Value[]) {
    super()
    this.items = items
  }

  override iterate(): readonly Value[] {
    return this.items
  }

  override isTruthy(): boolean {
    return true
  }
}
