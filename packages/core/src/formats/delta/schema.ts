import { parseDuckdbType } from '@dvt/adapter-kit'
import { type Column, duckdbType, DvtError, type LogicalType } from '@dvt/adapter-sdk'

import { sameType } from '../../compute/duckdb-sql.ts'
import { storedType } from '../stored-types.ts'

export interface Field {
  readonly name: string
  readonly type: DeltaType
  readonly nullable: boolean
  readonly metadata?: Readonly<Record<string, unknown>>
}

type DeltaType =
  | string
  | { readonly type: 'struct'; readonly fields: readonly Field[] }
  | { readonly type: 'array'; readonly elementType: DeltaType; readonly containsNull: boolean }
  | { readonly type: 'map'; readonly keyType: DeltaType; readonly valueType: DeltaType; readonly valueContainsNull: boolean }

const primitives = [
  ['string', 'VARCHAR'],
  ['long', 'BIGINT'],
  ['integer', 'INTEGER'],
  ['short', 'SMALLINT'],
  ['byte', 'TINYINT'],
  ['float', 'FLOAT'],
  ['double', 'DOUBLE'],
  ['boolean', 'BOOLEAN'],
  ['binary', 'BLOB'],
  ['date', 'DATE'],
  ['timestamp', 'TIMESTAMPTZ'],
  ['timestamp_ntz', 'TIMESTAMP'],
] as const

/** A field's metadata holds the model's own type here, where Delta has none like it. */
const ownType = 'dvt.type'

const parseType = (name: string): LogicalType | undefined =>
  parseDuckdbType(name.replaceAll(/\bTIMESTAMPTZ\b/g, 'TIMESTAMP WITH TIME ZONE'))

function deltaType(type: LogicalType): DeltaType {
  switch (type.kind) {
    case 'list':
      return { type: 'array', elementType: deltaType(type.element), containsNull: true }
    case 'map':
      return { type: 'map', keyType: deltaType(type.key), valueType: deltaType(type.value), valueContainsNull: true }
    case 'struct':
      return {
        type: 'struct',
        fields: type.fields.map(({ name, type: own }) => ({ name, type: deltaType(own), nullable: true, metadata: {} })),
      }
    default:
      return primitives.find(([, name]) => name === duckdbType(type))?.[0] ?? duckdbType(type).toLowerCase()
  }
}

function logicalType(type: DeltaType): LogicalType {
  if (typeof type === 'string') {
    const known = parseType(
      primitives.find(([name]) => name === type)?.[1] ?? (type.startsWith('decimal(') ? type.toUpperCase() : ''),
    )
    if (known) return known
    throw new DvtError({
      code: 'DVT055',
      message: `The Delta type ${type} is not supported.`,
      fix: 'Read the table through an engine that supports it.',
    })
  }
  if (type.type === 'array') return { kind: 'list', element: logicalType(type.elementType) }
  if (type.type === 'map') return { kind: 'map', key: logicalType(type.keyType), value: logicalType(type.valueType) }
  return { kind: 'struct', fields: type.fields.map((field) => ({ name: field.name, type: logicalType(field.type) })) }
}

export function fieldsOf(schemaString: string): readonly Field[] {
  return (JSON.parse(schemaString) as { readonly fields: readonly Field[] }).fields
}

export function columnOf({ name, type, metadata }: Field): Column {
  const stored = logicalType(type)
  const recorded = metadata?.[ownType]
  const own = typeof recorded === 'string' ? parseType(recorded) : undefined
  return { name, type: own && sameType(storedType(own, 'delta'), stored) ? own : stored }
}

/** A column that has not changed keeps its field, with its comment and whether it may be NULL. */
export function fieldFor(column: Column, before: readonly Field[]): Field {
  const { name, type } = column
  const stored = storedType(type, 'delta')
  const unchanged = before.find((field) => field.name === name && sameType(columnOf(field).type, type))
  return (
    unchanged ?? {
      name,
      type: deltaType(stored),
      nullable: true,
      metadata: sameType(stored, type) ? {} : { [ownType]: duckdbType(type) },
    }
  )
}
