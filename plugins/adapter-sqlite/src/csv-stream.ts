import { DvtError, duckdbType, type ReadRequest } from '@dvt/adapter-sdk'

import { csvLines } from './csv-lines.ts'
import type { Session } from './session.ts'

const chunkRows = 8192
const chunkBytes = 8 << 20

let reads = 0

function invalidValue(error: unknown, { columns }: ReadRequest): unknown {
  const [, index, storage, value] = /^dvt_invalid (\d+) (\w+) (.*)/s.exec((error as Error).message) ?? []
  const column = columns[Number(index)]
  if (!column) return error
  return new DvtError({
    code: 'DVT031',
    message: `Column ${column.name} is read as ${duckdbType(column.type)}, but holds the ${storage} value ${value}.`,
    fix: 'Under that column\'s meta in the source\'s YAML, set read_as to a type that holds every value, such as varchar, or on_invalid: "null".',
  })
}

/**
 * The lines go to a temporary table first. That costs little, lets them be fetched thousands at a time, and frees the file at once:
 * a reader that waited for a slow consumer would keep every writer out, the consumer among them.
 */
export async function* streamCsv(session: Session, request: ReadRequest): AsyncGenerator<Uint8Array> {
  const lines = `temp.dvt_lines_${reads++}`
  const value = async (sql: string): Promise<unknown> => (await session.run(sql)).rows[0]?.[0]
  await session
    .run(`CREATE TABLE ${lines} AS ${csvLines(request.sql, request.columns)}`, { readOnly: true })
    .catch((error: unknown) => {
      throw invalidValue(error, request)
    })
  try {
    const total = Number(await value(`SELECT max(rowid) FROM ${lines}`))
    const encoding = await value('PRAGMA encoding')
    for (let done = 0; done < total;) {
      const next = (rows: number): string => `FROM ${lines} WHERE rowid > ${done} AND rowid <= ${done + rows}`
      let rows = chunkRows
      while (rows > 1 && Number(await value(`SELECT sum(octet_length(line)) ${next(rows)}`)) > chunkBytes) rows /= 2
      // As a blob, because the driver cuts text at a NUL and hides bytes that are not UTF-8.
      const chunk = (await value(`SELECT CAST(group_concat(line, '') AS BLOB) ${next(rows)}`)) as Uint8Array
      yield encoding === 'UTF-8' ? chunk : Buffer.from(new TextDecoder(String(encoding), { ignoreBOM: true }).decode(chunk))
      done += rows
    }
  } finally {
    if (session.isOpen) await session.run(`DROP TABLE ${lines}`, { readOnly: true })
  }
}
