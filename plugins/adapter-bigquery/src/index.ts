import { defineAdapter } from '@dvt/adapter-sdk'

import { connect } from './connection.ts'
import { dialect } from './dialect.ts'
import { loadJob } from './load-job.ts'
import { profile } from './profile.ts'

export default defineAdapter({
  type: 'bigquery',
  profile,
  aliases: { project: 'database', dataset: 'schema', retries: 'job_retries', timeout_seconds: 'job_execution_timeout_seconds' },
  location: ({ database, schema }) => ({ database, schema }),
  address: ({ api_endpoint: endpoint, database }) =>
    `${endpoint ? new URL(endpoint).host : 'bigquery.googleapis.com'}/${database}`,
  dialect,
  incremental: {
    native: { kind: 'strategies', strategies: ['merge', 'insert_overwrite', 'microbatch'], default: 'merge' },
    keylessWatermark: false,
  },
  loadRoutes: [loadJob],
  verification: 'simulated',
  connect,
})
