import { describeConformance } from '@dvt/adapter-tests'
import { testServer } from '@dvt/test-engines'

import mysql from './index.ts'

const server = await testServer('mysql')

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

describeConformance(mysql, {
  missing: server.missing,
  async open() {
    const database = await server.createDatabase()
    return { profile: database.profile, close: () => database.drop() }
  },
  refuses: Object.fromEntries(outOfRange.map((name) => [`types/${name}`, 'DVT031'])),
  cannotRun: {
    'macros/hash': 'md5() is an optional component from 9.6; server-settings.test.ts installs it on a server of its own',
  },
  unreachable: (port) => ({ server: '127.0.0.1', port }),
  slowQuery: 'SELECT SLEEP(300)',
})
