import { defineAdapter } from '@dvt/adapter-sdk'

import { connect, type SnowflakeConnection } from './connection.ts'
import { dialect } from './dialect.ts'
import { externalStage } from './external-stage.ts'
import { insert } from './insert.ts'
import { internalStage } from './internal-stage.ts'
import { hostOf, type Profile, profile } from './profile.ts'
import { streaming } from './streaming.ts'

export default defineAdapter<Profile, SnowflakeConnection>({
  type: 'snowflake',
  profile,
  location: ({ database, schema }) => ({ database, schema }),
  address: (fields) => `${hostOf(fields)}/${fields.database}`,
  dialect,
  incremental: {
    native: {
      kind: 'strategies',
      strategies: ['append', 'delete+insert', 'merge', 'insert_overwrite', 'microbatch'],
      default: 'merge',
    },
    keylessWatermark: false,
  },
  loadRoutes: [internalStage, externalStage, streaming, insert],
  verification: 'simulated',
  connect,
})
