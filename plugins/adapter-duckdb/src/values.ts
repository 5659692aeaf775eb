import type * as duckdb from '@duckdb/node-api'
import type { LogicalType, TextValue } from '@dvt/adapter-sdk'

type Api = typeof duckdb

/** The shortest digits that read back as the same number, laid out as DuckDB prints them. */
function floatText(value: number, bits: 32 | 64): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf'
  let shortest = value
  for (let digits = 9; bits === 32 && digits > 0; digits--) {
    const rounded = Number(value.toPrecision(digits))
    if (Math.fround(rounded) === value) shortest = rounded
  }
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0'
  if (Math.abs(shortest) >= 1e16 || Math.abs(shortest) < 1e-4) return shortest.toExponential().replace(/e(.)(\d)$/, 'e$10$2')
  return Number.isInteger(shortest) ? `${shortest}.0` : String(shortest)
}

function json(api: Api, value: duckdb.DuckDBValue, type: LogicalType): string {
  const text = textValue(api, value, type)
  if (text === null) return 'null'
  const isNumber = ['integer', 'decimal', 'float'].includes(type.kind) && /\d/.test(text)
  return isNumber || ['boolean', 'json', 'list', 'struct', 'map'].includes(type.kind) ? text : JSON.stringify(text)
}

export function textValue(api: Api, value: duckdb.DuckDBValue, type: LogicalType): TextValue {
  if (value === null) return null
  if (typeof value === 'number' && type.kind === 'float') return floatText(value, type.bits)
  if (value instanceof api.DuckDBBlobValue) return Buffer.from(value.bytes).toString('hex').toUpperCase()
  // The driver prints an instant at the host's offset.
  if (value instanceof api.DuckDBTimestampTZValue)
    return `${String(new api.DuckDBTimestampValue(value.micros))}${value.isFinite ? '+00' : ''}`
  if (value instanceof api.DuckDBDateValue && !value.isFinite) return value.days > 0 ? 'infinity' : '-infinity'
  if (type.kind === 'list' && (value instanceof api.DuckDBListValue || value instanceof api.DuckDBArrayValue)) {
    return `[${value.items.map((item) => json(api, item, type.element)).join(',')}]`
  }
  if (type.kind === 'struct' && value instanceof api.DuckDBStructValue) {
    const fields = type.fields.map(
      (field) => `${JSON.stringify(field.name)}:${json(api, value.entries[field.name] ?? null, field.type)}`,
    )
    return `{${fields.join(',')}}`
  }
  if (type.kind === 'map' && value instanceof api.DuckDBMapValue) {
    const entries = value.entries.map(
      (entry) => `${JSON.stringify(textValue(api, entry.key, type.key))}:${json(api, entry.value, type.value)}`,
    )
    return `{${entries.join(',')}}`
  }
  return String(value)
}
