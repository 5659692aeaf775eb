import { readFileSync } from 'node:fs'

import { expect, it } from 'vitest'

import { adaptersPage, pageFile } from './adapters-page.ts'

it('keeps docs/adapters.md as the adapters declare themselves', async () => {
  expect(readFileSync(pageFile, 'utf8'), 'Run `npm run docs:adapters`').toBe(await adaptersPage())
})
