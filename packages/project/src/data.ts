import { HostObject, str } from '@dvt/jinja'

/**
 * Data, as read from YAML or JSON. So that templates print them as Python would, a float with no fraction is a Jinja `Float`,
 * and a date in `vars` or a test's arguments is a Jinja date. Any other date is text.
 */
export type Dict = Record<string, unknown>

export function isDict(value: unknown): value is Dict {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype
}

export function asDict(value: unknown): Dict {
  return isDict(value) ? value : {}
}

/** dbt takes one value wherever it takes a list of them. */
export function asList(value: unknown): unknown[] {
  if (value === undefined || value === null) return []
  return Array.isArray(value) ? value : [value]
}

export function asText(value: unknown): string | null {
  if (typeof value === 'string') return value
  const scalar =
    typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean' || value instanceof HostObject
  return scalar ? str(value) : null
}

export function asTexts(value: unknown): string[] {
  return asList(value).flatMap((item) => asText(item) ?? [])
}

export function asFlag(value: unknown): boolean | null {
  return typeof value === 'boolean' ? value : null
}

/** Reads a key that a user chose, which may be `constructor` or the like. */
export function own<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined
}

export function pushTo<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key)
  if (values) values.push(value)
  else map.set(key, [value])
}

export function unique<T>(values: readonly T[]): T[] {
  return [...new Set(values)]
}

/** The keys of `defaults`, with the values that `given` has for them. */
export function withDefaults<T extends Dict>(defaults: T, given: unknown): T {
  const values = asDict(given)
  const result: Dict = {}
  for (const key in defaults) result[key] = values[key] ?? defaults[key]
  return result as T
}
