import type { Comparison, LogicalType, SourceColumn } from '@dvt/adapter-sdk'

// SQLite has no decimals, booleans or dates. Their columns hold numbers or text in many spellings, so each test here is a little wider
// than DuckDB's, and lets through whatever it cannot read.

function between(value: string, operator: Comparison, least: string, most: string): string | undefined {
  if (operator === '<>') return undefined
  return operator === '='
    ? `${value} BETWEEN ${least} AND ${most}`
    : operator.startsWith('<')
      ? `${value} <= ${most}`
      : `${value} >= ${least}`
}

function numberRange(
  { type, readAs, traits }: SourceColumn,
  name: string,
  operator: Comparison,
  literal: string,
): string | undefined {
  const number = Number(literal)
  const read = readAs ?? type
  if (!(Math.abs(number) < 1e300) || traits?.['affinity'] === 'text') return undefined
  // `read_as` may round a value onto the bound.
  const rounding = read.kind === 'float' || !readAs ? 0 : 10 ** -(read.kind === 'decimal' ? read.scale : 0)
  const margin = rounding + Math.abs(number) * (read.kind === 'float' && read.bits === 32 ? 1e-6 : 1e-12) + 1e-30
  const range = between(name, operator, String(number - margin), String(number + margin))
  // Text sorts after every number. Asking for it this way keeps the index in use.
  return range && `${range} OR ${name} >= ''`
}

const isoDate = '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]'

function timeRange(name: string, type: LogicalType, operator: Comparison, literal: string): string | undefined {
  if (!/^\d{4}-\d\d-\d\d(?: [\d:.]+(?:\+00)?)?$/.test(literal)) return undefined
  if (type.kind === 'date') return `${name} COLLATE BINARY ${operator} '${literal}' OR ${name} NOT GLOB '${isoDate}'`
  const bound = `julianday('${literal.replace('+00', '')}')`
  const range = between(`julianday(${name})`, operator, `${bound} - 1e-7`, `${bound} + 1e-7`)
  // julianday applies an offset that a wall-clock reading drops.
  const offset = type.kind === 'timestamp' ? ` OR ${name} GLOB '*:*[+-]*'` : ''
  return range && `COALESCE(${range}, 1) OR ${name} NOT GLOB '${isoDate}*'${offset}`
}

/** A superset of the rows in which the column, as it is read, compares so with the literal. */
export function rangeTest(column: SourceColumn, name: string, operator: Comparison, literal: string): string | undefined {
  const type = column.readAs ?? column.type
  switch (type.kind) {
    case 'integer':
    case 'decimal':
    case 'float':
      return numberRange(column, name, operator, literal)
    case 'boolean':
      return `(${name} <> 0) ${operator} ${literal === 'true' ? 1 : 0} OR typeof(${name}) <> 'integer'`
    case 'date':
    case 'timestamp':
    case 'timestamptz':
      return timeRange(name, type, operator, literal)
    default:
      return undefined
  }
}
