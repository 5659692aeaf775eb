const second = 1_000_000_000n

/** Nanoseconds since 1970 as DuckDB prints a timestamp: `2031-03-04 10:00:00.5`. */
export function epochText(nanoseconds: bigint): string {
  const fraction = ((nanoseconds % second) + second) % second
  const whole = new Date(Number((nanoseconds - fraction) / 1_000_000n)).toISOString()
  const digits = `.${String(fraction).padStart(9, '0')}`.replace(/\.?0+$/, '')
  return whole.slice(0, -5).replace('T', ' ').replace(/^\+0*/, '') + digits
}
