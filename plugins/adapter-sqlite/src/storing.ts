import type { ColumnStorage, Refusal, ResultColumn } from '@dvt/adapter-sdk'

const asText = 'Cast the column to VARCHAR in the model, which keeps every digit.'

const within64Bits = (value: string): string => `TRY_CAST(${value} AS BIGINT) IS NOT NULL`

const wideInteger: Refusal = {
  when: (value) => `${value} IS NOT NULL AND NOT (${within64Bits(value)})`,
  what: 'an integer that does not fit in 64 signed bits',
  fix: asText,
}

/** A DECIMAL is stored as an INTEGER if it is whole and fits, else as a REAL, which is sure to keep 15 digits. */
const longDecimal: Refusal = {
  when: (value) =>
    `CASE WHEN ${value} = trunc(${value}) THEN NOT (${within64Bits(value)})
     ELSE length(trim(replace(CAST(${value} AS VARCHAR), '.', ''), '-0')) > 15 END AND ${value} IS NOT NULL`,
  what: 'a decimal with more than 15 significant digits, which SQLite would round',
  fix: `${asText} Or round it.`,
}

const notANumber: Refusal = {
  when: (value) => `isnan(${value})`,
  what: 'NaN, which SQLite would store as NULL',
  fix: 'Turn NaN into NULL in the model, or cast the column to VARCHAR.',
}

/** Each declared type reads back as the type that was loaded, and its affinity leaves the values alone. */
export function storeColumn({ type }: ResultColumn): ColumnStorage {
  switch (type.kind) {
    case 'integer':
      return { nativeType: 'INTEGER', refuses: type.bits === 128 || (type.bits === 64 && !type.signed) ? [wideInteger] : [] }
    case 'decimal':
      return { nativeType: `DECIMAL(${type.precision},${type.scale})`, refuses: type.precision > 15 ? [longDecimal] : [] }
    case 'float':
      return { nativeType: 'REAL', refuses: [notANumber] }
    case 'bytes':
      return { nativeType: 'BLOB' }
    case 'timestamp':
      return { nativeType: type.nanoseconds ? 'TIMESTAMP_NS' : 'TIMESTAMP' }
    // Plain JSON has numeric affinity, and would turn the document 1.0 into 1.
    case 'json':
    case 'list':
    case 'struct':
    case 'map':
      return { nativeType: 'JSON TEXT' }
    case 'boolean':
    case 'text':
    case 'date':
    case 'time':
    case 'timetz':
    case 'timestamptz':
    case 'interval':
    case 'uuid':
      return { nativeType: type.kind.toUpperCase() }
  }
}
