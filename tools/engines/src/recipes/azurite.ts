import { createHmac } from 'node:crypto'
import { join } from 'node:path'

import type { Instance, Recipe } from '../recipe.ts'

const account = 'dvttest'
const key = Buffer.from('test-key-4821').toString('base64')
const container = 'lake'

/** Signed by hand, so that this recipe needs no Azure client. */
async function createContainer({ port }: Instance): Promise<void> {
  const headers = { 'x-ms-date': new Date().toUTCString(), 'x-ms-version': '2021-12-02' }
  const signedHeaders = Object.entries(headers).map(([name, value]) => `${name}:${value}\n`)
  const signed = `PUT${'\n'.repeat(12)}${signedHeaders.join('')}/${account}/${account}/${container}\nrestype:container`
  const signature = createHmac('sha256', Buffer.from(key, 'base64')).update(signed).digest('base64')
  const response = await fetch(`http://127.0.0.1:${port}/${account}/${container}?restype=container`, {
    method: 'PUT',
    headers: { ...headers, authorization: `SharedKey ${account}:${signature}` },
  })
  const text = await response.text()
  if (!response.ok && response.status !== 409) throw new Error(text)
}

/** Microsoft's emulator of Blob Storage. Each test has a prefix in one container. */
export const azurite: Recipe = {
  sources: [{ kind: 'npm', packages: ['azurite@3.35.0'] }],
  prepare: ({ programs, folder, port, args }) =>
    Promise.resolve({
      file: process.execPath,
      args: [
        join(programs, 'node_modules/azurite/dist/src/blob/main.js'),
        '--blobHost=127.0.0.1',
        `--blobPort=${port}`,
        `--location=${folder}`,
        '--disableTelemetry',
        '--skipApiVersionCheck',
        '--silent',
        ...args,
      ],
      env: { AZURITE_ACCOUNTS: `${account}:${key}` },
    }),
  ready: createContainer,
  sql: () => Promise.reject(new Error('Azurite runs no SQL.')),
  createDatabase: () => Promise.resolve(),
  dropDatabase: () => Promise.resolve(),
  profile: ({ port }, prefix) => ({
    type: 'azure',
    account_name: account,
    account_key: key,
    container,
    prefix,
    endpoint: `http://127.0.0.1:${port}/${account}`,
  }),
}
