import { join } from 'node:path'

import { expect, it } from 'vitest'

import { pluginLookup } from './plugin-lookup.ts'

const find = pluginLookup(() =>
  ['good', 'future', 'empty', 'throwing'].map((name) => join(import.meta.dirname, 'fixtures/plugins', name)),
)

it('imports only the plugin that is asked for', async () => {
  expect(await find('good')).toMatchObject({ type: 'good' })
})

it.each([
  ['goood', 'DVT102', /Did you mean "good"/],
  ['future', 'DVT120', /plugin API 2/],
  ['empty', 'DVT120', /exports no adapter/],
  ['throwing', 'DVT120', /no driver/],
])('refuses %s with %s', async (type, code, message) => {
  await expect(find(type)).rejects.toMatchObject({ code, message: expect.stringMatching(message) })
})
