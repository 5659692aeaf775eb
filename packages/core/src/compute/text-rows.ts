import type { Row } from '@dvt/adapter-sdk'

import { duckdbFailure } from './failures.ts'
import type { Workspace } from './workspace.ts'

const maxBatchCharacters = 4_000_000

/** Each row crosses into JavaScript as one JSON string, which costs a fraction of one string per value. */
function rowAsJson(texts: readonly string[], from: string): string {
  return `SELECT CAST(to_json([${texts.map((text) => `CAST(${text} AS VARCHAR)`).join(', ')}]) AS VARCHAR) FROM ${from}`
}

const parse = (rows: readonly unknown[]): Row[] => JSON.parse(`[${rows.join(',')}]`) as Row[]

/** Every row of some text expressions, at once. */
export async function allTextRows(workspace: Workspace, texts: readonly string[], from: string): Promise<readonly Row[]> {
  return (await workspace.rows(rowAsJson(texts, from))).flatMap(parse)
}

/** The same in batches of bounded size. DuckDB ends a stream that fails as if it were whole, so the caller must count the rows. */
export async function* textRowBatches(
  workspace: Workspace,
  texts: readonly string[],
  from: string,
): AsyncGenerator<readonly Row[]> {
  const branch = await workspace.openBranch()
  try {
    const result = await branch.connection.stream(rowAsJson(texts, from))
    for (let chunk = await result.fetchChunk(); chunk && chunk.rowCount > 0; chunk = await result.fetchChunk()) {
      let batch: string[] = []
      let characters = 0
      for (const value of chunk.getColumnValues(0)) {
        const row = String(value)
        batch.push(row)
        characters += row.length
        if (characters < maxBatchCharacters) continue
        yield parse(batch)
        batch = []
        characters = 0
      }
      if (batch.length > 0) yield parse(batch)
    }
  } catch (error) {
    throw duckdbFailure(error)
  } finally {
    branch.disconnect()
  }
}
