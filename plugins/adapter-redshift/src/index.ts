import { defineAdapter } from '@dvt/adapter-sdk'

import { connect } from './connection.ts'
import { dialect } from './dialect.ts'
import { address, profile } from './profile.ts'
import { insert, s3Copy } from './routes.ts'

export default defineAdapter({
  type: 'redshift',
  parents: ['postgres'],
  profile,
  aliases: { dbname: 'database', pass: 'password' },
  location: ({ database, schema }) => ({ database, schema }),
  address,
  dialect,
  incremental: {
    native: {
      kind: 'strategies',
      strategies: ['append', 'delete+insert', 'merge', 'microbatch'],
      default: 'append',
      defaultWithKey: 'delete+insert',
    },
    keylessWatermark: true,
  },
  loadRoutes: [s3Copy, insert],
  verification: 'simulated',
  connect,
})
