import { describeConformance } from '@dvt/adapter-tests'
import { testServer } from '@dvt/test-engines'

import clickhouse from './index.ts'

const server = await testServer('clickhouse')

// Each of these cases holds a year, a NULL container or bytes that ClickHouse's types cannot. engine.heavy.test.ts has the rest of their values.
const refused = `bytes date date_early date_bc date_infinity timestamp_bc timestamp_infinity list list_of_text list_of_lists struct map`

describeConformance(clickhouse, {
  missing: server.missing,
  async open() {
    const database = await server.createDatabase()
    return { profile: database.profile, close: () => database.drop() }
  },
  slowQuery: 'SELECT count() FROM system.numbers WHERE sipHash64(number) = 7',
  cannotRun: {
    'cancellation/stops a read that is left early': 'chdb holds back rows that compress this well; see engine.heavy.test.ts',
  },
  refuses: Object.fromEntries(refused.split(' ').map((name) => [`types/${name}`, 'DVT031'] as const)),
})
