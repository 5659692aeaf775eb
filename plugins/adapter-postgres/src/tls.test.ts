import { privateServer, type TestDatabase } from '@dvt/test-engines'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

import { answer } from './testing/session.ts'

const server = await privateServer('postgres', { tls: true })
afterAll(() => server.stop())

describe.skipIf(server.missing)(server.title('sslmode means what it does in libpq'), () => {
  let db: TestDatabase
  let authority: string
  beforeAll(async () => {
    db = await server.createDatabase()
    authority = server.running().certificates!.authority
  })
  const encrypted = async (fields: object) =>
    (await answer(db.profile, fields, 'select ssl from pg_stat_ssl where pid = pg_backend_pid()'))![0]

  it.each([
    [undefined, 'true'],
    ['disable', 'false'],
    ['allow', 'false'],
    ['prefer', 'true'],
    ['require', 'true'],
  ])('%s, with no root certificate, gives ssl = %s', async (sslmode, ssl) => {
    expect(await encrypted({ sslmode })).toBe(ssl)
  })

  it('checks the chain under verify-ca, and the host name too under verify-full', async () => {
    expect(await encrypted({ sslmode: 'verify-ca', sslrootcert: authority })).toBe('true')
    expect(await encrypted({ sslmode: 'verify-full', sslrootcert: authority, host: 'localhost' })).toBe('true')
    await expect(encrypted({ sslmode: 'verify-full', sslrootcert: authority })).rejects.toMatchObject({ code: 'DVT107' })
  })

  it('refuses a certificate that the root did not sign', async () => {
    await expect(encrypted({ sslrootcert: 'system', host: 'localhost' })).rejects.toMatchObject({ code: 'DVT107' })
  })

  it('says which file is missing', async () => {
    await expect(encrypted({ sslmode: 'verify-ca' })).rejects.toThrow('needs a root certificate')
    await expect(encrypted({ sslmode: 'require', sslcert: 'nowhere.pem' })).rejects.toThrow('Cannot read sslcert')
  })

  it('falls to the other way when pg_hba.conf turns one down, unless the mode forbids it', async () => {
    const rules = `values ('hostnossl ${db.name} all 127.0.0.1/32 reject'), ('host all all 127.0.0.1/32 scram-sha-256')`
    await db.sql(`copy (${rules}) to '${await db.sql('show hba_file')}'; select pg_reload_conf()`)
    await expect.poll(() => encrypted({ sslmode: 'allow' }), { timeout: 30_000 }).toBe('true')
    await expect(encrypted({ sslmode: 'disable' })).rejects.toMatchObject({ code: 'DVT105' })
  })
})
