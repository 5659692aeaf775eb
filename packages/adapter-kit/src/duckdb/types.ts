import type { CatalogColumn, Column, LogicalType } from '@dvt/adapter-sdk'

const integer = (bits: 8 | 16 | 32 | 64 | 128, signed: boolean): LogicalType => ({ kind: 'integer', bits, signed })

const exactTypes: Readonly<Record<string, LogicalType>> = {
  BOOLEAN: { kind: 'boolean' },
  TINYINT: integer(8, true),
  SMALLINT: integer(16, true),
  INTEGER: integer(32, true),
  BIGINT: integer(64, true),
  HUGEINT: integer(128, true),
  UTINYINT: integer(8, false),
  USMALLINT: integer(16, false),
  UINTEGER: integer(32, false),
  UBIGINT: integer(64, false),
  UHUGEINT: integer(128, false),
  '"NULL"': integer(32, true),
  FLOAT: { kind: 'float', bits: 32 },
  DOUBLE: { kind: 'float', bits: 64 },
  VARCHAR: { kind: 'text' },
  ENUM: { kind: 'text' },
  BIT: { kind: 'text' },
  BLOB: { kind: 'bytes' },
  DATE: { kind: 'date' },
  TIME: { kind: 'time' },
  'TIME WITH TIME ZONE': { kind: 'timetz' },
  TIMESTAMP: { kind: 'timestamp' },
  TIMESTAMP_S: { kind: 'timestamp' },
  TIMESTAMP_MS: { kind: 'timestamp' },
  TIMESTAMP_NS: { kind: 'timestamp', nanoseconds: true },
  'TIMESTAMP WITH TIME ZONE': { kind: 'timestamptz' },
  INTERVAL: { kind: 'interval' },
  UUID: { kind: 'uuid' },
  JSON: { kind: 'json' },
}

/** Splits at the commas that are outside brackets and quotes. */
function splitArguments(text: string): string[] {
  const parts = ['']
  let depth = 0
  for (const [token] of text.matchAll(/"[^"]*"|'[^']*'|./gs)) {
    depth += token === '(' ? 1 : token === ')' ? -1 : 0
    if (token === ',' && depth === 0) parts.push('')
    else parts[parts.length - 1] += token
  }
  return parts.map((part) => part.trim())
}

function parseField(text: string): Column | undefined {
  const [, quoted, bare = '', typeName = ''] = /^(?:"((?:[^"]|"")*)"|(\S+)) (.+)$/s.exec(text) ?? []
  const type = parseDuckdbType(typeName)
  return type && { name: quoted?.replaceAll('""', '"') ?? bare, type }
}

/** Reads a type as DuckDB prints it in DESCRIBE or `typeof`. Undefined if no logical type holds it exactly. */
export function parseDuckdbType(text: string): LogicalType | undefined {
  const elementName = /^(.*)\[\d*\]$/s.exec(text)?.[1]
  if (elementName !== undefined) {
    const element = parseDuckdbType(elementName)
    return element && { kind: 'list', element }
  }
  const [, name = '', inside = ''] = /^([^(]+?)(?:\((.*)\)| COLLATE .*)?$/s.exec(text) ?? []
  const parts = splitArguments(inside)
  switch (name) {
    case 'DECIMAL':
      return { kind: 'decimal', precision: Number(parts[0]), scale: Number(parts[1]) }
    case 'MAP': {
      const [key, value] = parts.map(parseDuckdbType)
      return key && value && { kind: 'map', key, value }
    }
    case 'STRUCT': {
      const fields = parts.map(parseField)
      return fields.every((field) => field !== undefined) ? { kind: 'struct', fields } : undefined
    }
    default:
      return exactTypes[name]
  }
}

/** A column of a DuckDB table or result, from the type's printed name. */
export function duckdbColumn(name: string, nativeType: string): CatalogColumn {
  const type = parseDuckdbType(nativeType)
  return type
    ? { name, nativeType, type }
    : { name, nativeType, type: { kind: 'text' }, inexact: `${nativeType} has no counterpart on other engines` }
}
