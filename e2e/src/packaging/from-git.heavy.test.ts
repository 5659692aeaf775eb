import { testServer } from '@dvt/test-engines'
import { describe, it, onTestFinished } from 'vitest'

import { goOutside } from './outside.ts'
import { expectSyncedBuild } from './synced-build.ts'

const postgres = await testServer('postgres')

describe.skipIf(postgres.missing)(postgres.title('dvt from a git URL'), { timeout: 1_200_000 }, () => {
  it('builds itself as it installs, syncs only the needed drivers, and builds across engines', async () => {
    const [outside, db] = await Promise.all([goOutside(), postgres.createDatabase()])
    onTestFinished(() => outside.close())
    onTestFinished(() => db.drop())
    await expectSyncedBuild(outside, await outside.install(await outside.gitUrl(), 'dvt'), db)
  })
})
