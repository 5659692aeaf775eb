import { sampleText, sqlSamples } from '@dvt/adapter-tests'
import { expect, it } from 'vitest'

import motherduck from './index.ts'

it('writes the SQL in the fixture', async () => {
  const samples = await sqlSamples(motherduck, { database: 'analytics', schema: 'main' })
  await expect(sampleText(samples)).toMatchFileSnapshot('fixtures/statements.sql')
})

it('refuses a token in the path, where it would be logged', () => {
  expect(motherduck.profile.safeParse({ path: 'md:analytics?motherduck_token=abc' }).success).toBe(false)
})
