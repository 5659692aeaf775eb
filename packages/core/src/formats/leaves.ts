import type { LogicalType } from '@dvt/adapter-sdk'

import { quoteName, quoteText } from '../compute/duckdb-sql.ts'

export const text: LogicalType = { kind: 'text' }

/** The same nesting, with another type in place of each that is not nested. */
export function mapLeafTypes(type: LogicalType, leaf: (type: LogicalType) => LogicalType): LogicalType {
  switch (type.kind) {
    case 'list':
      return { ...type, element: mapLeafTypes(type.element, leaf) }
    case 'struct':
      return { ...type, fields: type.fields.map((field) => ({ name: field.name, type: mapLeafTypes(field.type, leaf) })) }
    case 'map':
      return { ...type, key: mapLeafTypes(type.key, leaf), value: mapLeafTypes(type.value, leaf) }
    default:
      return leaf(type)
  }
}

type Leaf = (value: string, type: LogicalType) => string

/** A DuckDB expression for a value with each of its leaves rewritten. */
export function mapLeaves(value: string, type: LogicalType, leaf: Leaf, mapKey: Leaf = leaf, depth = 0): string {
  const item = `dvt_item_${depth}`
  const inner = (part: string, partType: LogicalType): string => mapLeaves(part, partType, leaf, mapKey, depth + 1)
  switch (type.kind) {
    case 'list':
      return `list_transform(${value}, lambda ${item}: ${inner(item, type.element)})`
    case 'struct': {
      const fields = type.fields.map(
        ({ name, type: own }) => `${quoteName(name)} := ${inner(`struct_extract(${value}, ${quoteText(name)})`, own)}`,
      )
      return `CASE WHEN ${value} IS NOT NULL THEN struct_pack(${fields.join(', ')}) END`
    }
    case 'map': {
      const entry = `{'key': ${mapKey(`${item}.key`, type.key)}, 'value': ${inner(`${item}.value`, type.value)}}`
      return `map_from_entries(list_transform(map_entries(${value}), lambda ${item}: ${entry}))`
    }
    default:
      return leaf(value, type)
  }
}
