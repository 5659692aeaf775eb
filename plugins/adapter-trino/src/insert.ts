import { jsonInserts, trinoDialect, trinoFromText, trinoText } from '@dvt/adapter-kit'
import { type LoadRoute, quoteText } from '@dvt/adapter-sdk'

import type { TrinoConnection } from './connection.ts'
import { requireTypesKept } from './kept-types.ts'
import type { Profile } from './profile.ts'

/** The default of `query.max-length`. Each INSERT is a commit, so statements are as long as they can be. */
const maxLength = 1_000_000

export const insert: LoadRoute<Profile, TrinoConnection> = {
  name: 'insert',
  async load(context) {
    const { connection, staging, columns, data, signal } = context
    await requireTypesKept(context)
    const values = columns.map(({ type }, index) =>
      type.kind === 'bytes' ? `from_hex(cells[${index + 1}])` : trinoFromText(`cells[${index + 1}]`, type),
    )
    const statement = (rows: string): string =>
      `INSERT INTO ${trinoDialect.relation(staging)} SELECT ${values.join(', ')}
      FROM UNNEST(CAST(json_parse(${rows}) AS array(array(varchar)))) AS batch (cells)`
    let acknowledged = 0
    for await (const sql of jsonInserts(data.rows(trinoText), {
      quote: quoteText,
      statement,
      batchLength: maxLength,
      maxLength,
    })) {
      signal.throwIfAborted()
      acknowledged += (await connection.query(sql)).rowsAffected ?? 0
    }
    return acknowledged
  },
}
