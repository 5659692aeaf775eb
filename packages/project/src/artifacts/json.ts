import { HostObject, toJs } from '@dvt/jinja'

/** JSON has no bigint, so one is written as its digits, in a string. */
function plain(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value)
  return value instanceof HostObject ? toJs(value) : value
}

export function toJson(value: unknown): string {
  return JSON.stringify(value, plain)
}
