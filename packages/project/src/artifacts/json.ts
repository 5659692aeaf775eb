export function toJson(value: unknown): string {
  try {
    return JSON.stringify(value)
  } catch {
    // JSON has no bigint, so one is written as its digits, in a string. A replacer is slow, so it is not the first try.
    return JSON.stringify(value, (_key, item: unknown) => (typeof item === 'bigint' ? String(item) : item))
  }
}
