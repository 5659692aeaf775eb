import { text } from 'node:stream/consumers'

import { describeStorageConformance } from '@dvt/adapter-tests'
import { testServer } from '@dvt/test-engines'
import { expect, it } from 'vitest'

import storage from './index.ts'

const server = await testServer('azurite')
const profile = async () => (await server.createDatabase()).profile

describeStorageConformance(storage, { profile, missing: server.missing, manyFiles: 30 })

it.skipIf(server.missing)(server.title('reports a wrong key as a refusal'), async () => {
  const store = await storage.connect(storage.profile.parse({ ...(await profile()), account_key: 'd3Jvbmc=' }), {
    projectDir: '.',
  })
  await expect(text(store.get('any'))).rejects.toMatchObject({ code: 'DVT404' })
})
