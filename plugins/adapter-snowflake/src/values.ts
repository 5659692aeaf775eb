import { epochText } from '@dvt/adapter-kit'

/** `-1.5` is a second and a half before 1970. */
function nanoseconds(seconds: string): bigint {
  const [whole = '', fraction = ''] = seconds.split('.')
  return BigInt(whole + fraction.padEnd(9, '0'))
}

/** From a value as the server sends it in JSON to DuckDB's text for it, by the result column's type. */
export function textOf(type: string): (sent: string) => string {
  switch (type) {
    case 'boolean':
      return (sent) => String(sent === '1' || sent.toLowerCase() === 'true')
    case 'real':
      return (sent) => sent.toLowerCase()
    case 'date':
      return (days) => epochText(BigInt(days) * 86_400_000_000_000n).slice(0, -9)
    case 'time':
      return (sent) => epochText(nanoseconds(sent)).slice(11)
    case 'timestamp_ntz':
      return (sent) => epochText(nanoseconds(sent))
    case 'timestamp_ltz':
    case 'timestamp_tz':
      // The instant may be followed by a space and its zone.
      return (sent) => `${epochText(nanoseconds(sent.replace(/ .*/, '')))}+00`
    default:
      return (sent) => sent
  }
}
