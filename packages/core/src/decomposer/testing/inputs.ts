import { duckdbColumn } from '@dvt/adapter-kit'
import type { Dialect } from '@dvt/adapter-sdk'

import type { ModelInput } from '../decomposition.ts'

/** An input that exists nowhere. `columns` maps names to DuckDB's types. */
export function inputOf(
  table: string,
  columns: Record<string, string>,
  dialect?: Pick<Dialect, 'condition'>,
  rows?: number,
): ModelInput {
  return {
    schema: 'main',
    table,
    columns: Object.entries(columns).map(([name, type]) => duckdbColumn(name, type)),
    dialect,
    estimateRows: async () => rows,
  }
}
