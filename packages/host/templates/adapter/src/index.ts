import { resolve } from 'node:path'

import { defineAdapter, insertRoute } from '@dvt/adapter-sdk'

import { connect } from './connection.ts'
import { dialect } from './dialect.ts'
import { profile } from './profile.ts'

export default defineAdapter({
  type: 'acme',
  profile,
  location: ({ schema }) => ({ schema }),
  address: ({ path }, projectDir) => resolve(projectDir, path),
  dialect,
  incremental: { native: { kind: 'key-decides' }, keylessWatermark: true },
  loadRoutes: [insertRoute(dialect)],
  verification: 'simulated',
  connect,
})
