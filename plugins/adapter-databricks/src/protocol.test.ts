import { openBench, routeText, sampleText, sqlSamples } from '@dvt/adapter-tests'
import { afterAll, describe, expect, it, vi } from 'vitest'

import adapter from './index.ts'
import { volumePath } from './profile.ts'
import { startStandIn } from './testing/stand-in.ts'

const server = await startStandIn()
const profileWith = (fields = {}) => adapter.profile.parse({ ...server.profile, ...fields })
const connect = (fields = {}) =>
  adapter.connect(profileWith(fields), { name: 'db', projectDir: '.', access: 'write', duckdb: async () => null })
const session = await connect()
const bench = await openBench(adapter, server.profile)
const table = (identifier: string) => ({ database: 'main', schema: 'marts', identifier })

afterAll(async () => {
  await Promise.all([session.close(), bench.close()])
  await server.close()
})

describe('reading', () => {
  it('keeps awkward values exact', async () => {
    const cases = [
      ['bigint', 'bigint', '9007199254740993', '9007199254740993'],
      ['decimal(19,2)', 'decimal(19,2)', '-12345678901234567.01', '-12345678901234567.01'],
      ['double', 'double', '-inf', '-inf'],
      ['string', 'string', '.\uFEFFé', '\uFEFFé'],
      ['string', 'string', '.', ''],
      ['timestamp', 'bigint', '-1', '1969-12-31 23:59:59.999999+00'],
      ['timestamp_ntz', 'string', '2031-03-09 02:30:00.000001', '2031-03-09 02:30:00.000001'],
      ['array<bigint>', 'string', '["9007199254740993",null]', '[9007199254740993,null]'],
    ] as const
    server.on(/^DESCRIBE.*awkward/, () => ({
      columns: { name: 'string', type: 'string' },
      pages: [cases.map(([type], index) => [`c${index}`, type])],
    }))
    const columns = Object.fromEntries(cases.map(([, type], index) => [`c${index}`, type]))
    server.on(/^SELECT.*awkward/, () => ({ columns, pages: [[cases.map((item) => item[2]), cases.map(() => null)]] }))
    expect(await bench.read(table('awkward'), 'select * from stored')).toEqual([
      cases.map((item) => item[3]),
      cases.map(() => null),
    ])
  })

  it('has a driver that drops a leading byte order mark, which is why text is read with a prefix', async () => {
    server.on(/marked/, () => ({ columns: { a: 'string' }, pages: [[['\uFEFFx']]] }))
    expect((await session.query('select marked')).rows).toEqual([['x']])
  })

  it('follows pages, and gives an empty result its columns', async () => {
    server.on(/paged/, () => ({ columns: { n: 'int' }, pages: [[['1']], [], [['2'], ['3']]] }))
    expect((await session.query('select paged')).rows).toEqual([['1'], ['2'], ['3']])
    server.on(/nothing/, () => ({ columns: { n: 'decimal(9,2)' } }))
    expect(await session.query('select nothing')).toMatchObject({ columns: [{ nativeType: 'decimal(9,2)' }], rows: [] })
  })

  it('never ends a cancelled read as if it were whole', async () => {
    server.on(/long/, () => ({ columns: { n: 'int' }, pages: [0, 1, 2].map(() => Array.from({ length: 10_000 }, () => ['1'])) }))
    const result = session.read({ sql: 'select long', columns: [] })
    const reading = async () => {
      if (result.kind === 'rows') for await (const batch of result.batches) if (batch.length > 0) await session.cancel?.()
    }
    await expect(reading()).rejects.toMatchObject({ code: 'DVT111' })
  })
})

describe('statements', () => {
  it.each([
    ['PARSE_SYNTAX_ERROR', 'DVT401'],
    ['TABLE_OR_VIEW_NOT_FOUND', 'DVT402'],
    ['UNRESOLVED_COLUMN.WITH_SUGGESTION', 'DVT403'],
    ['DELTA_CONCURRENT_APPEND', 'DVT110'],
  ])('reports %s as %s', async (name, code) => {
    server.on(/failing/, () => ({ error: `[${name}] It failed.\n\tat org.apache.Spark` }))
    await expect(session.query('select failing')).rejects.toMatchObject({ code, message: `[${name}] It failed.` })
  })

  it('reports a throttled statement as busy, and waits for a warehouse that is starting', async () => {
    server.refusals.push({ path: '/sql', status: 429 }, { path: '/sql', status: 503 })
    await expect(session.query('select 1')).rejects.toMatchObject({ code: 'DVT110', transient: true })
    await (await connect({ connect_retries: 1, connect_timeout: 0 })).close()
    expect(server.refusals).toEqual([])
  })

  it('cancels on the server', async () => {
    server.on(/slow/, () => ({ endless: true }))
    const running = session.query('select slow').catch((error: unknown) => error)
    await vi.waitUntil(() => server.statements.at(-1) === 'select slow', 60_000)
    await session.cancel?.()
    expect(await running).toMatchObject({ code: 'DVT111' })
    expect(server.requests.some(({ body }) => body.includes('CancelOperation'))).toBe(true)
  })

  it('refuses a certificate that it does not trust', async () => {
    await expect(connect({ ssl_ca: undefined })).rejects.toMatchObject({ code: 'DVT107' })
  })
})

describe('loading', () => {
  const model = `select 9007199254740993 as id, 20.5::decimal(38,18) as total, 'é🙂' as "the note", '\\x00\\xFF'::blob as raw,
    timestamptz '2031-03-04 10:00:00.123456+05:30' as placed_at, [1, null] as tags`

  it('sends the exact values, through a failed upload, and leaves no file', async () => {
    server.statements.length = 0
    server.on(/^CREATE TABLE \S+\.dvt_/, () => (server.refusals.push({ path: '/Volumes', status: 500 }), {}))
    await bench.load(table('orders'), model)
    expect(server.loaded).toEqual([
      ['9007199254740993', '20.500000000000000000', 'é🙂', '00FF', '2031-03-04 04:30:00.123456+00', '["1",null]'],
    ])
    expect([server.volume.size, server.refusals.length]).toEqual([0, 0])
    await expect(routeText([...new Set(server.statements)].filter((sql) => !/^(?:SHOW|DESCRIBE)/.test(sql)))).toMatchFileSnapshot(
      'fixtures/volume.sql',
    )
  })

  it('leaves no file when COPY fails', async () => {
    server.on(/^COPY/, () => ({ error: '[CAST_OVERFLOW] Too large.' }))
    await expect(bench.load(table('orders'), model)).rejects.toThrow('Too large')
    expect(server.volume.size).toBe(0)
  })

  it.each(['loads', 'marts.loads', 'main.marts.loads', '/Volumes/main/marts/loads/'])('finds the volume %s', (volume) => {
    expect(volumePath(profileWith({ volume }))).toBe('/Volumes/main/marts/loads')
  })
})

it('keeps its SQL as a fixture', async () => {
  const samples = await sqlSamples(adapter, {
    database: 'main',
    schema: 'marts',
    tableOptions: {
      clustered: { liquid_clustered_by: 'id', tblproperties: { team: 'sales' } },
      partitioned: { partition_by: 'note', location_root: 's3://lake/marts' },
    },
    strategyConfigs: {
      merge: { not_matched_by_source_action: 'delete', matched_condition: 'DBT_INTERNAL_SOURCE.id > 0' },
      insert_overwrite: { partition_by: 'note' },
    },
  })
  await expect(sampleText(samples)).toMatchFileSnapshot('fixtures/statements.sql')
})
