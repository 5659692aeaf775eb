import { expect, test } from 'vitest'

import { privateServer, testServer } from './index.ts'

for (const name of ['postgres', 'mysql'] as const) {
  const server = await testServer(name)

  test.skipIf(server.missing)(server.title(`${name}: each test database has its own tables`), async () => {
    const [first, second] = await Promise.all([server.createDatabase(), server.createDatabase()])
    await first.sql(`create table t (a int, b text); insert into t values (1, 'ñ'), (2, null)`)
    expect(await first.rows('select * from t order by a')).toEqual([
      ['1', 'ñ'],
      ['2', 'NULL'],
    ])
    await expect(second.sql('select * from t')).rejects.toThrow(/exist/)
    await Promise.all([first.drop(), second.drop()])
  })
}

test('a private server serves TLS when asked, and is gone once stopped', async ({ skip }) => {
  const server = await privateServer('postgres', { tls: true })
  skip(server.missing !== undefined, server.missing)
  const database = await server.createDatabase()
  expect(await database.sql('select ssl from pg_stat_ssl where pid = pg_backend_pid()')).toBe('t')
  await server.stop()
  await expect(database.sql('select 1')).rejects.toThrow(/refused/)
})
