import { postgresDialect } from '@dvt/adapter-kit'
import { defineAdapter } from '@dvt/adapter-sdk'

import { binaryCopy } from './binary-copy.ts'
import { connect } from './connection.ts'
import { address, profile } from './profile.ts'

export default defineAdapter({
  type: 'postgres',
  profile,
  aliases: { dbname: 'database', pass: 'password' },
  location: ({ database, schema }) => ({ database, schema }),
  address,
  dialect: postgresDialect,
  incremental: {
    native: {
      kind: 'strategies',
      strategies: ['append', 'delete+insert', 'merge', 'microbatch'],
      default: 'append',
      defaultWithKey: 'delete+insert',
    },
    keylessWatermark: true,
  },
  loadRoutes: [binaryCopy],
  verification: 'real',
  connect,
})
