import { sparkColumn } from '@dvt/adapter-kit'
import { type CatalogColumn, DvtError, type TextValue } from '@dvt/adapter-sdk'

export interface ColumnDescription {
  readonly columnName: string
  readonly typeDesc: {
    readonly types: readonly {
      readonly primitiveEntry?: {
        readonly type: number
        readonly typeQualifiers?: { readonly qualifiers: Readonly<Record<string, { readonly i32Value?: number }>> }
      }
    }[]
  }
}

/** By TTypeId. A result does not tell the two timestamps apart, and gives other types as text. */
export const typeNames: Readonly<Record<number, string>> = {
  0: 'boolean',
  1: 'tinyint',
  2: 'smallint',
  3: 'int',
  4: 'bigint',
  5: 'float',
  6: 'double',
  7: 'string',
  8: 'timestamp_ntz',
  9: 'binary',
  15: 'decimal',
  17: 'date',
}

export function resultColumns(described: readonly ColumnDescription[]): CatalogColumn[] {
  const names = described.map(({ columnName }) => columnName)
  const twin = names.find((name, index) => names.indexOf(name) !== index)
  if (twin !== undefined) {
    const message = `The result has two columns named ${twin}, and the Databricks driver would keep only one.`
    throw new DvtError({ code: 'DVT033', message, fix: 'Give one of them an alias.' })
  }
  return described.map(({ columnName, typeDesc }) => {
    const { type = -1, typeQualifiers } = typeDesc.types[0]?.primitiveEntry ?? {}
    const size = (name: string): number => typeQualifiers?.qualifiers[name]?.i32Value ?? 0
    const name = typeNames[type] ?? 'string'
    return { name: columnName, ...sparkColumn(name === 'decimal' ? `decimal(${size('precision')},${size('scale')})` : name) }
  })
}

const floats: Readonly<Record<string, string>> = { NaN: 'nan', Infinity: 'inf', '-Infinity': '-inf' }

export function textOf(value: unknown, { name, type }: CatalogColumn): TextValue {
  if (value === null || value === undefined) return null
  if (typeof value === 'string') return value
  if (typeof value === 'bigint' || typeof value === 'boolean') return String(value)
  if (value instanceof Uint8Array) return Buffer.from(value).toString('hex').toUpperCase()
  if (value instanceof Date) return value.toISOString().slice(0, -14)
  if (typeof value !== 'number') return JSON.stringify(value)
  if (type.kind === 'float') return Object.is(value, -0) ? '-0.0' : (floats[String(value)] ?? String(value))
  if (type.kind !== 'decimal' && Number.isSafeInteger(value)) return String(value)
  // The driver keeps digits only in Arrow results.
  const message = `The server sent column ${name} in a format whose digits the driver rounds.`
  throw new DvtError({ code: 'DVT031', message, fix: 'Use a SQL warehouse or a current runtime, which send Arrow.' })
}
