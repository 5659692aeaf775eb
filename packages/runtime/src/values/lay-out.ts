/** Rows of text as a Markdown table. */
export function layOut(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, index) => rows.reduce((width, row) => Math.max(width, row[index]?.length ?? 0), 0))
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((text, index) => text.padEnd(widths[index] ?? 0)).join(' | ')} |`
  return rows
    .map(line)
    .toSpliced(1, 0, line(widths.map((width) => '-'.repeat(width))))
    .join('\n')
}
