import type { CatalogColumn, LogicalType } from '@dvt/adapter-sdk'

/** Every ClickHouse time is an instant. One declared in this zone is dvt's way to keep a wall-clock time, shown alike to every client. */
export const wallClockZone = 'Etc/UTC'

export interface ParsedType {
  /** Without the wrappers that leave values as they are. */
  readonly bare: string
  readonly family: string
  readonly parameters: readonly string[]
  readonly nullable: boolean
}

function parameters(text: string): string[] {
  const parts: string[] = []
  let [start, depth] = [0, 0]
  for (const { 0: token, index } of text.matchAll(/'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`|[(),]/gs)) {
    if (token === '(') depth++
    else if (token === ')') depth--
    else if (token === ',' && depth === 0) {
      parts.push(text.slice(start, index).trim())
      start = index + 1
    }
  }
  return text === '' ? [] : [...parts, text.slice(start).trim()]
}

export function parseType(type: string): ParsedType {
  const [, family = type, inner = ''] = /^(\w+)(?:\((.*)\))?$/s.exec(type.trim()) ?? []
  const list = parameters(inner)
  if (family === 'Nullable') return { ...parseType(inner), nullable: true }
  if (family === 'LowCardinality' || family === 'SimpleAggregateFunction') return parseType(list.at(-1) ?? '')
  return { bare: type.trim(), family, parameters: list, nullable: false }
}

/** Undefined where there is none that holds every value. */
function logicalType({ family, parameters: list }: ParsedType): LogicalType | undefined {
  const [first = '', second = ''] = list
  const integer = /^(U?)Int(8|16|32|64|128)$/.exec(family)
  if (integer) return { kind: 'integer', bits: Number(integer[2]) as 8 | 16 | 32 | 64 | 128, signed: integer[1] === '' }
  switch (family) {
    case 'Bool':
      return { kind: 'boolean' }
    case 'Float32':
    case 'BFloat16':
      return { kind: 'float', bits: 32 }
    case 'Float64':
      return { kind: 'float', bits: 64 }
    case 'Decimal':
      return Number(first) <= 38 ? { kind: 'decimal', precision: Number(first), scale: Number(second) } : undefined
    case 'String':
    case 'FixedString':
    case 'Enum8':
    case 'Enum16':
    case 'IPv4':
    case 'IPv6':
    case 'Nothing':
      return { kind: 'text' }
    case 'UUID':
      return { kind: 'uuid' }
    case 'JSON':
      return { kind: 'json' }
    case 'Date':
    case 'Date32':
      return { kind: 'date' }
    case 'DateTime':
    case 'DateTime64': {
      const nanoseconds = Number(first) > 6
      if (list.at(-1) === `'${wallClockZone}'`) return { kind: 'timestamp', ...(nanoseconds && { nanoseconds }) }
      return nanoseconds ? undefined : { kind: 'timestamptz' }
    }
    case 'Array': {
      const element = logicalType(parseType(first))
      return element && { kind: 'list', element }
    }
    case 'Map': {
      const [key, value] = [logicalType(parseType(first)), logicalType(parseType(second))]
      return key && value && { kind: 'map', key, value }
    }
    case 'Tuple': {
      const fields = tupleFields(list).flatMap(({ name, parsed }) =>
        [logicalType(parsed) ?? []].flat().map((type) => ({ name, type })),
      )
      return fields.length === list.length && fields.length > 0 ? { kind: 'struct', fields } : undefined
    }
    default:
      return undefined
  }
}

/** Fields without names are numbered from 1, as ClickHouse does. */
export function tupleFields(list: readonly string[]): { readonly name: string; readonly parsed: ParsedType }[] {
  return list.map((field, index) => {
    const [, quoted, plain, type = field] = /^(?:`((?:[^`\\]|\\.)*)`|(\w+))\s+(.*)$/s.exec(field) ?? []
    return { name: quoted?.replaceAll(/\\(.)/gs, '$1') ?? plain ?? String(index + 1), parsed: parseType(type) }
  })
}

export function clickhouseColumn(name: string, nativeType: string): CatalogColumn {
  const parsed = parseType(nativeType)
  const type = logicalType(parsed)
  const column = { name, nativeType, nullable: parsed.nullable }
  if (type) return { ...column, type }
  if (parsed.family === 'DateTime64')
    return { ...column, type: { kind: 'timestamptz' }, inexact: 'its instants are finer than microseconds' }
  return { ...column, type: { kind: 'text' }, inexact: `no DuckDB type holds every ${parsed.bare}` }
}
