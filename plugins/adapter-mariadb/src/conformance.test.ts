import { describeConformance } from '@dvt/adapter-tests'
import { testServer } from '@dvt/test-engines'

import mariadb from './index.ts'

const server = await testServer('mariadb')

const outOfRange = [
  'nan',
  'infinity',
  'date_bc',
  'date_infinity',
  'timestamp_bc',
  'timestamp_infinity',
  'timestamp_ns',
  'timestamptz_far',
]

describeConformance(mariadb, {
  missing: server.missing,
  async open() {
    const database = await server.createDatabase()
    return { profile: database.profile, close: () => database.drop() }
  },
  refuses: Object.fromEntries(outOfRange.map((name) => [`types/${name}`, 'DVT031'])),
  unreachable: (port) => ({ server: '127.0.0.1', port }),
  slowQuery: 'SELECT SLEEP(300)',
})
