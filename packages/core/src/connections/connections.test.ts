import { type Adapter, engineError, secret, z } from '@dvt/adapter-sdk'
import type { Output } from '@dvt/project'
import { expect, it, vi } from 'vitest'

import { Connections } from './connections.ts'
import { Redactor } from './redactor.ts'

const profile = z.object({
  user: z.string(),
  password: secret(z.string()).optional(),
  schema: z.string().default('main'),
  tls: z.object({ ca: z.string(), key: secret(z.string()) }).optional(),
})

function setUp(fields: Record<string, unknown>, signal = new AbortController().signal) {
  const connect = vi.fn(async (_profile: unknown, _context: { access: string }) => ({
    close: vi.fn(async () => {}),
    cancel: vi.fn(async () => {}),
  }))
  const location = ({ schema }: { schema: string }) => ({ schema })
  const adapter = {
    kind: 'engine',
    type: 'acme',
    profile,
    aliases: { pass: 'password' },
    location,
    address: () => 'here',
    connect,
  }
  const render = async () => ({ type: 'acme', ...fields })
  const place = { file: 'profiles.yml', line: 4, connection: 'db' }
  const output: Output = { name: 'db', render, peek: render, readOnly: async () => fields.read_only === true, place }
  const redactor = new Redactor()
  const connections = new Connections({
    projectDir: '.',
    profile: { name: 'shop', outputs: new Map([['db', output]]), resolve: () => output },
    findPlugin: async () => adapter as unknown as Adapter,
    redactor,
    duckdb: async () => undefined,
    signal,
  })
  return { connections, connect, redactor, output }
}

it('keeps secrets, nested or under an alias, from templates and gives them to the redactor', async () => {
  const { connections, redactor, output } = setUp({
    user: 'me',
    pass: 'first-secret',
    tls: { ca: 'ca.pem', key: 'second-secret' },
  })
  const { target } = await connections.describe(output)
  expect(target).toMatchObject({ user: 'me', schema: 'main', tls: { ca: 'ca.pem' } })
  expect(JSON.stringify(target)).not.toContain('secret')
  expect(redactor.text('first-secret second-secret')).toBe('***** *****')
  expect((await connections.engine('db')).profile.password).toBe('first-secret')
})

it('describes an output that is not valid, and refuses it only when it is needed', async () => {
  const { connections, output } = setUp({})
  expect(await connections.describe(output)).toMatchObject({ type: 'acme', schema: 'main' })
  await expect(connections.get('db')).rejects.toMatchObject({
    code: 'DVT103',
    message: expect.stringContaining("'user' is required"),
    place: { line: 4 },
  })
})

it('reuses a session, but not one whose work failed, and cancels those that are lent', async () => {
  const { connections, connect } = setUp({ user: 'me' })
  const handle = await connections.engine('db')
  expect(connect).not.toHaveBeenCalled()
  const first = await handle.use('read', async (session) => session)
  await expect(handle.use('read', () => Promise.reject(engineError('sql', 'no')))).rejects.toMatchObject({
    place: { connection: 'db' },
  })
  expect(first.close).toHaveBeenCalledOnce()
  await handle.use('read', async (session) => {
    await connections.cancel()
    expect(session.cancel).toHaveBeenCalledOnce()
  })
  expect(connect).toHaveBeenCalledTimes(2)
})

it('tries a server that is down again, and a wrong password once for the whole run', async () => {
  const flaky = setUp({ user: 'me' })
  flaky.connect.mockRejectedValueOnce(engineError('unreachable', 'down'))
  expect(await (await flaky.connections.engine('db')).use('read', async () => 'ran')).toBe('ran')

  const locked = setUp({ user: 'me' })
  locked.connect.mockRejectedValue(engineError('authentication', 'wrong'))
  const handle = await locked.connections.engine('db')
  const attempts = await Promise.allSettled([handle.acquire(), handle.acquire(), handle.acquire()])
  expect(attempts.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'rejected'])
  await expect(handle.acquire()).rejects.toMatchObject({ code: 'DVT105' })
  expect(locked.connect).toHaveBeenCalledOnce()
})

it('stops waiting for a server that does not answer when the run is cancelled', async () => {
  const cancelling = new AbortController()
  const { connections, connect } = setUp({ user: 'me' }, cancelling.signal)
  connect.mockImplementation(() => new Promise(() => setImmediate(() => cancelling.abort())))
  await expect((await connections.engine('db')).acquire()).rejects.toMatchObject({ code: 'DVT111' })
})

it('opens a read_only output for reading even if the run would write to it', async () => {
  const { connections, connect } = setUp({ user: 'me', read_only: true })
  connections.allowWrites(['db'])
  const handle = await connections.engine('db')
  await expect(handle.use('write', async () => {})).rejects.toMatchObject({ code: 'DVT106' })
  await handle.use('read', async () => {})
  expect(connect.mock.calls[0]![1].access).toBe('read')
})
