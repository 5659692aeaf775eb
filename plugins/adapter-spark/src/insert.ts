import { sparkFromText, sparkString, sparkText } from '@dvt/adapter-kit'
import type { LoadRoute } from '@dvt/adapter-sdk'

import { dialect } from './dialect.ts'
import type { Profile } from './profile.ts'
import { stagedRows } from './staged-rows.ts'

/** Each statement is a job and a file, and is parsed on the driver, which needs some hundred times its size in memory. */
const batchCharacters = 1_000_000

/** Every value is sent as a string, and each column is cast once. Typed literals take Spark far longer to plan. */
export const insert: LoadRoute<Profile> = {
  name: 'insert',
  async load({ connection, staging, columns, data, signal }) {
    const values = columns.map(({ type }, index) => {
      const text = `CAST(col${index + 1} AS string)`
      return type.kind === 'bytes' ? `unhex(${text})` : sparkFromText(text, type)
    })
    let tuples: string[] = []
    let characters = 0
    const send = async (): Promise<void> => {
      signal.throwIfAborted()
      const select = `SELECT /*+ COALESCE(1) */ ${values.join(', ')} FROM VALUES ${tuples.join(',')}`
      await connection.query(`INSERT INTO ${dialect.relation(staging)} ${select}`)
      tuples = []
      characters = 0
    }
    for await (const batch of data.rows(sparkText)) {
      for (const row of batch) {
        const tuple = `(${row.map((value) => (value === null ? 'NULL' : sparkString(value))).join(',')})`
        tuples.push(tuple)
        characters += tuple.length
        if (characters >= batchCharacters) await send()
      }
    }
    if (tuples.length > 0) await send()
    return stagedRows(connection, staging)
  },
}
