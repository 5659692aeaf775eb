import { trinoDialect } from '@dvt/adapter-kit'
import { defineAdapter } from '@dvt/adapter-sdk'

import { connect } from './connection.ts'
import { insert } from './insert.ts'
import { profile } from './profile.ts'
import { stage } from './stage.ts'

export default defineAdapter({
  type: 'trino',
  profile,
  aliases: { catalog: 'database' },
  location: ({ database, schema }) => ({ database, schema }),
  address: ({ host, port, database }) => `${host}:${port}/${database}`,
  dialect: trinoDialect,
  incremental: {
    native: { kind: 'strategies', strategies: ['append', 'merge', 'delete+insert', 'microbatch'], default: 'append' },
    keylessWatermark: true,
  },
  loadRoutes: [stage, insert],
  remoteCompute: { catalogs: ({ catalogs }) => catalogs },
  verification: 'real',
  connect,
})
