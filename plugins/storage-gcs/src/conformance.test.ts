import { Readable } from 'node:stream'

import { describeStorageConformance } from '@dvt/adapter-tests'
import { gcsStandIn } from '@dvt/test-engines'
import { afterAll, expect, it } from 'vitest'

import storage from './index.ts'

const standIn = await gcsStandIn()
afterAll(() => standIn.close())
const open = (more = {}) => storage.connect(storage.profile.parse({ ...standIn.profile('other'), ...more }), { projectDir: '.' })

describeStorageConformance(storage, { profile: () => standIn.profile('suite'), manyFiles: 10 })

it('writes again after being throttled by the stand-in', async () => {
  standIn.failures.push(429)
  await (await open()).put('file', Readable.from([Buffer.from('kept')]))
  expect([standIn.failures, String(standIn.objects.get('other/file'))]).toEqual([[], 'kept'])
})

it("reports the stand-in's refusal of a token", async () => {
  await expect((await open({ token: 'wrong' })).delete('file')).rejects.toMatchObject({ code: 'DVT105' })
})
