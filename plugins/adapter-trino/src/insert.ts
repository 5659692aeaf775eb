import { trinoDialect, trinoText } from '@dvt/adapter-kit'
import { insertRoute, type LoadRoute } from '@dvt/adapter-sdk'

import type { TrinoConnection } from './connection.ts'
import { requireTypesKept } from './kept-types.ts'
import type { Profile } from './profile.ts'

/** The default of `query.max-length`. Each INSERT is a commit, so statements are as long as they can be. */
const maxStatementBytes = 1_000_000

const inserts = insertRoute<Profile, TrinoConnection>(trinoDialect, {
  batchBytes: maxStatementBytes,
  maxStatementBytes,
  encode: trinoText,
})

export const insert: LoadRoute<Profile, TrinoConnection> = {
  ...inserts,
  async load(context) {
    await requireTypesKept(context)
    return inserts.load(context)
  },
}
