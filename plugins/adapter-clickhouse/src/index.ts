import { defineAdapter } from '@dvt/adapter-sdk'

import { connect } from './connection.ts'
import { dialect } from './dialect.ts'
import { parquetStream } from './parquet-stream.ts'
import { profile, server } from './profile.ts'
import { s3 } from './s3.ts'

export default defineAdapter({
  type: 'clickhouse',
  profile,
  aliases: { username: 'user', pass: 'password' },
  location: ({ schema }) => ({ schema }),
  address: (output) => `${server(output)}/${output.schema}`,
  dialect,
  incremental: {
    native: {
      kind: 'strategies',
      strategies: ['legacy', 'append', 'delete+insert', 'insert_overwrite', 'microbatch'],
      default: 'legacy',
    },
    keylessWatermark: true,
  },
  loadRoutes: [parquetStream, s3],
  verification: 'real',
  connect,
})
