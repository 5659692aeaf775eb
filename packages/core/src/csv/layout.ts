import { quoteText } from '../compute/duckdb-sql.ts'
import type { Scratch } from './scratch.ts'

export interface Layout {
  readonly delimiter: string
  /** Lines above the header. */
  readonly skip: number
  readonly width: number
}

/** RFC 4180. Left open, DuckDB would take a `#` for a comment and an apostrophe for a quote. */
export const csvOptions = `header = false, quote = '"', escape = '"', comment = '', hive_partitioning = false`

export const maxTitleLines = 10

/**
 * The table starts at the first line that DuckDB can split. Left to find the header itself, it passes off a ragged row as the header
 * and every row above it as a title; `ignore_errors` holds it to the first line it is shown.
 */
export async function sniffLayout(scratch: Scratch, path: string, delimiter: string | undefined): Promise<Layout> {
  const given = delimiter === undefined ? '' : `, delim = ${quoteText(delimiter)}`
  const options = `${csvOptions}, all_varchar = true, strict_mode = false, ignore_errors = true, sample_size = 2048${given}`
  for (let skip = 0; skip <= maxTitleLines; skip++) {
    const [row] = await scratch.rows(
      `select Delimiter, len(Columns) from sniff_csv(${quoteText(path)}, ${options}, skip = ${skip})`,
    )
    if (Number(row?.[1]) > 1) return { delimiter: row?.[0] ?? ',', skip, width: Number(row?.[1]) }
  }
  return { delimiter: delimiter ?? ',', skip: 0, width: 1 }
}
