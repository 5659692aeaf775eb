import { duckdbDialect } from '@dvt/adapter-kit'
import { defineAdapter } from '@dvt/adapter-sdk'

import { connect } from './connection.ts'
import { nativeRoute } from './native-route.ts'
import { locate, profile } from './profile.ts'

export default defineAdapter({
  type: 'duckdb',
  profile,
  location: ({ database, schema }) => ({ database, schema }),
  address: ({ path }, projectDir) => locate(path, projectDir),
  dialect: duckdbDialect,
  incremental: {
    native: { kind: 'strategies', strategies: ['append', 'delete+insert', 'merge', 'microbatch'], default: 'delete+insert' },
    keylessWatermark: true,
  },
  loadRoutes: [nativeRoute],
  verification: 'real',
  connect,
})
