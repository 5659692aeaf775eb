import { describeConformance } from '@dvt/adapter-tests'
import { testServer } from '@dvt/test-engines'

import postgres from './index.ts'

const server = await testServer('postgres')

describeConformance(postgres, {
  missing: server.missing,
  async open() {
    const database = await server.createDatabase()
    return { profile: database.profile, close: () => database.drop() }
  },
  refuses: { 'types/text_nul': 'DVT031', 'types/timestamp_ns': 'DVT031' },
})
