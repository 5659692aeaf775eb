import type { CatalogColumn, Row, TextValue } from '@dvt/adapter-sdk'

import { exasolColumn } from './types.ts'

type Value = string | number | boolean | null

interface DataType {
  readonly type: string
  readonly precision?: number
  readonly scale?: number
  readonly size?: number
  readonly characterSet?: string
  readonly withLocalTimeZone?: boolean
}

/** `data` holds one array for each column. */
export interface Page {
  readonly data?: readonly (readonly Value[])[]
}

export interface ResultSet extends Page {
  readonly resultSetHandle?: number
  readonly numRows: number
  readonly columns: readonly { readonly name: string; readonly dataType: DataType }[]
}

function spelled({ type, precision, scale, size, characterSet, withLocalTimeZone }: DataType): string {
  if (type === 'DECIMAL') return `DECIMAL(${precision},${scale ?? 0})`
  if (type.endsWith('CHAR')) return `${type}(${size}) ${characterSet ?? 'UTF8'}`
  if (!type.startsWith('TIMESTAMP')) return type
  return `TIMESTAMP${precision === undefined ? '' : `(${precision})`}${withLocalTimeZone || type.endsWith('ZONE') ? ' WITH LOCAL TIME ZONE' : ''}`
}

export function columnsOf({ columns }: ResultSet): CatalogColumn[] {
  return columns.map(({ name, dataType }) => exasolColumn(name, spelled(dataType)))
}

function textValue(value: Value, { type }: CatalogColumn): TextValue {
  if (value === null) return null
  if (type.kind === 'timestamptz') return `${value}+00`
  // A small number would be printed with an exponent.
  if (type.kind === 'decimal' && typeof value === 'number' && Math.abs(value) < 1e-6) {
    const [digits = '', exponent] = Math.abs(value).toExponential().replace('.', '').split('e')
    return value === 0 ? '0' : `${value < 0 ? '-' : ''}0.${'0'.repeat(-Number(exponent) - 1)}${digits}`
  }
  return String(value)
}

export function rowsOf({ data = [] }: Page, columns: readonly CatalogColumn[]): Row[] {
  return (data[0] ?? []).map((_, row) => columns.map((column, index) => textValue(data[index]?.[row] ?? null, column)))
}
