import { defineAdapter } from '@dvt/adapter-sdk'

import { connect } from './connection.ts'
import { dialect } from './dialect.ts'
import { insert } from './insert.ts'
import { profile } from './profile.ts'
import { stage } from './stage.ts'

export default defineAdapter({
  type: 'spark',
  profile,
  location: ({ schema }) => ({ schema }),
  address: ({ host, port, schema }) => `${host}:${port}/${schema}`,
  dialect,
  incremental: {
    native: { kind: 'strategies', strategies: ['append', 'merge', 'insert_overwrite', 'microbatch'], default: 'append' },
    keylessWatermark: false,
  },
  loadRoutes: [stage, insert],
  verification: 'real',
  connect,
})
