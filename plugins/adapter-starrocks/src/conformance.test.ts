import { describeConformance } from '@dvt/adapter-tests'
import { testServer } from '@dvt/test-engines'

import starrocks from './index.ts'
import { standIn } from './testing/stand-in.ts'

const server = await testServer('mysql')
const refused = 'nan infinity date_bc date_infinity timestamp_bc timestamp_infinity timestamp_ns'
const mysqlWouldAnswer = 'the answer would be MySQL’s'

describeConformance(starrocks, {
  missing: server.missing,
  open: async () => standIn(await server.createDatabase()),
  refuses: Object.fromEntries(refused.split(' ').map((name) => [`types/${name}`, 'DVT031'] as const)),
  cannotRun: { macros: mysqlWouldAnswer, pushdown: mysqlWouldAnswer, native: mysqlWouldAnswer },
})
