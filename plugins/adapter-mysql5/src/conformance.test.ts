import { describeConformance } from '@dvt/adapter-tests'
import { testServer } from '@dvt/test-engines'

import mysql5 from './index.ts'

const server = await testServer('mysql5')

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

describeConformance(mysql5, {
  missing: server.missing,
  async open() {
    const database = await server.createDatabase()
    return { profile: database.profile, close: () => database.drop() }
  },
  refuses: {
    ...Object.fromEntries(outOfRange.map((name) => [`types/${name}`, 'DVT031'])),
    'incremental/merge keeps keys apart that differ by case, accent or space': 'DVT031',
  },
  notApplicable: { 'macros/cast/float': 'CAST has no floating-point type, so type_float is a decimal' },
  unreachable: (port) => ({ server: '127.0.0.1', port }),
  slowQuery: 'SELECT SLEEP(300)',
})
