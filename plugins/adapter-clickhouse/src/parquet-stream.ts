import { createReadStream } from 'node:fs'

import type { LoadContext, LoadRoute } from '@dvt/adapter-sdk'

import type { Session } from './connection.ts'
import { dialect } from './dialect.ts'
import type { Profile } from './profile.ts'
import { forParquet } from './storing.ts'

/** The server holds a whole file in memory, since a Parquet file's index is at its end. */
const maxFileBytes = 64 * 1024 * 1024

export function insertInto({ staging, columns }: Pick<LoadContext<Profile, Session>, 'staging' | 'columns'>): string {
  return `INSERT INTO ${dialect.relation(staging)} (${columns.map(({ name }) => dialect.names.quote(name)).join(', ')})`
}

export const parquetStream: LoadRoute<Profile, Session> = {
  name: 'parquet_stream',
  repeatable: true,
  async load(context) {
    let written = 0
    for await (const { path } of context.data.parquet({ encode: forParquet, maxFileBytes })) {
      const content = createReadStream(path, { highWaterMark: 1024 * 1024, signal: context.signal })
      written += await context.connection
        .insert(`${insertInto(context)} FORMAT Parquet`, content)
        .finally(() => content.destroy())
    }
    return written
  },
}
