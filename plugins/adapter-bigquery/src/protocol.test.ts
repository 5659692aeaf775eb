import { openBench, routeText, sampleText, sqlSamples } from '@dvt/adapter-tests'
import { afterAll, describe, expect, it, vi } from 'vitest'

import adapter from './index.ts'
import { startStandIn } from './testing/stand-in.ts'

const server = await startStandIn()
const connect = (fields = {}) =>
  adapter.connect(adapter.profile.parse({ ...server.profile, ...fields }), {
    name: 'bq',
    projectDir: '.',
    access: 'write',
    duckdb: async () => null,
  })
const session = await connect()
const bench = await openBench(adapter, server.profile)
const table = (identifier: string) => ({ database: 'acme-data', schema: 'marts', identifier })
const number = [{ name: 'n', type: 'INTEGER' }]
const sentLike = (pattern: RegExp) => server.statements.filter((sql) => pattern.test(sql))

afterAll(async () => {
  await bench.close()
  await server.close()
})

describe('reading', () => {
  it('keeps awkward values exact', async () => {
    const digits = '12345678901234567890123456789.123456789'
    const cases = [
      [{ type: 'INTEGER' }, '9007199254740993', '9007199254740993'],
      [{ type: 'NUMERIC' }, digits, digits],
      [{ type: 'FLOAT' }, '-Infinity', '-inf'],
      [{ type: 'STRING' }, '', ''],
      [{ type: 'BYTES' }, 'AP8=', '00FF'],
      [{ type: 'DATETIME' }, '2031-03-09T02:30:00.000001', '2031-03-09 02:30:00.000001'],
      [{ type: 'TIMESTAMP' }, '253402300799999999', '9999-12-31 23:59:59.999999+00'],
      [{ type: 'TIMESTAMP' }, '-1', '1969-12-31 23:59:59.999999+00'],
      [
        { type: 'RECORD', mode: 'REPEATED', fields: number },
        [{ v: { f: [{ v: '9007199254740993' }] } }],
        '[{"n":9007199254740993}]',
      ],
    ] as const
    const fields = cases.map(([field], index) => ({ ...field, name: `c${index}` }))
    server.tables.set('awkward', fields)
    server.on(/awkward/, () => ({ fields, pages: [[cases.map((item) => item[1])], [cases.map(() => null)]] }))
    expect(await bench.read(table('awkward'), 'select * from stored')).toEqual([
      cases.map((item) => item[2]),
      cases.map(() => null),
    ])
    expect(server.requests.at(-1)?.url.searchParams.get('formatOptions.useInt64Timestamp')).toBe('true')
  })

  it('asks for read_as on a BIGNUMERIC', async () => {
    server.tables.set('wide', [{ name: 'n', type: 'BIGNUMERIC' }])
    await expect(bench.read(table('wide'), 'select * from stored')).rejects.toMatchObject({ code: 'DVT031' })
  })

  it('follows pages of rows, empty ones too, and of tables', async () => {
    server.on(/paged/, () => ({ fields: number, pages: [[['1']], [], [['2'], ['3']]] }))
    expect((await session.query('select paged')).rows).toEqual([['1'], ['2'], ['3']])
    expect((await session.query('select paged', { maxRows: 2 })).rows).toEqual([['1'], ['2']])
    server.tables.set('a', number).set('b', number)
    expect(await session.catalog.listRelations({ schema: 'marts' })).toHaveLength(server.tables.size)
  })

  it('gives an empty result its columns, and fails if rows are missing', async () => {
    server.on(/nothing/, () => ({ fields: number }))
    expect(await session.query('select nothing')).toMatchObject({ columns: [{ nativeType: 'INT64' }], rows: [] })
    server.on(/short/, () => ({ fields: number, pages: [[['1']]], totalRows: 2 }))
    await expect(session.query('select short')).rejects.toMatchObject({ code: 'DVT108' })
  })
})

describe('jobs', () => {
  it("leaves the driver's placeholder alone in a statement", async () => {
    await session.query("select '{{projectId}}'")
    expect(server.statements.at(-1)).toBe("select '{{projectId}}'")
  })

  it('runs a statement once when the reply to it is lost', async () => {
    server.lostReplies.push(503)
    await session.query('insert once')
    expect(sentLike(/once/)).toHaveLength(1)
  })

  it.each([
    ['INSERT', 2],
    ['SCRIPT', 1],
  ])('sends a throttled %s %i times', async (statementType, times) => {
    server.on(/throttled/, () => ({ statementType, error: { reason: 'rateLimitExceeded' } }))
    await expect(session.query(`throttled ${statementType}`)).rejects.toMatchObject({ code: 'DVT110' })
    expect(sentLike(new RegExp(`throttled ${statementType}`))).toHaveLength(times)
  })

  it.each([
    ['invalidQuery', 'Syntax error', 'DVT401'],
    ['notFound', 'Not found: Table x', 'DVT402'],
    ['invalidQuery', 'Unrecognized name: x', 'DVT403'],
    ['accessDenied', 'Access Denied', 'DVT404'],
  ])('reports %s (%s) as %s', async (reason, message, code) => {
    server.on(/failing/, () => ({ error: { reason, message } }))
    await expect(session.query('select failing')).rejects.toMatchObject({ code, message })
  })

  it('cancels on the server', async () => {
    server.on(/slow/, () => ({ endless: true }))
    const running = session.query('select slow').catch((error: unknown) => error)
    await vi.waitUntil(() => sentLike(/slow/).length, 60_000)
    await session.cancel?.()
    expect(await running).toMatchObject({ code: 'DVT111' })
  })

  it('signs in with a refresh token', async () => {
    const secrets = {
      token: undefined,
      refresh_token: 'r',
      client_id: 'i',
      client_secret: 's',
      token_uri: `http://127.0.0.1:${server.port}/token`,
    }
    expect(await (await connect(secrets)).catalog.listSchemas(undefined)).toEqual(['marts'])
  })
})

describe('loading', () => {
  it('sends the exact values, once', async () => {
    const model = `select 18446744073709551615::ubigint as id, 20.5::decimal(38,18) as total, 'é🙂' as note, '\\x00\\xFF'::blob as raw,
      timestamp '2031-03-09 02:30:00.000001' as seen_at, timestamptz '2031-03-04 10:00:00.123456+05:30' as placed_at, [1, 2] as tags, map {'a': 1} as extra`
    server.statements.length = 0
    server.on(/^CREATE TABLE \S+\.dvt_/, () => (server.lostReplies.push(0, 503), {}))
    await bench.load(table('orders'), model)
    expect(server.loaded).toEqual([
      [
        '18446744073709551615',
        '20.500000000000000000',
        'é🙂',
        '00FF',
        '2031-03-09 02:30:00.000001',
        '2031-03-04 04:30:00.123456+00',
        '[1,2]',
        '{"a":1}',
      ],
    ])
    expect(server.requests.filter(({ url }) => url.pathname.startsWith('/upload'))).toHaveLength(2)
    await expect(routeText(server.statements)).toMatchFileSnapshot('fixtures/load_job.sql')
  })

  it.each(['[1, null]', 'null::int[]'])('refuses the list %s, which BigQuery would alter', async (list) => {
    await expect(bench.load(table('orders'), `select ${list} as tags`)).rejects.toMatchObject({ code: 'DVT031' })
  })
})

it('keeps its SQL as a fixture', async () => {
  const daily = { partition_by: { field: 'placed_at', data_type: 'datetime' }, require_partition_filter: true }
  const samples = await sqlSamples(adapter, {
    database: 'acme-data',
    schema: 'marts',
    tableOptions: {
      partitioned: {
        partition_by: { field: 'id', data_type: 'int64', range: { start: 0, end: 100, interval: 10 } },
        cluster_by: 'note',
      },
      labelled: { labels: { team: 'sales' }, hours_to_expiration: 6 },
    },
    strategyConfigs: { merge: daily, microbatch: daily, insert_overwrite: { ...daily, partitions: ["'2031-03-04'"] } },
    query: async () => ({ columns: [], rows: [['DATETIME "2031-03-04 00:00:00"']] }),
  })
  await expect(sampleText(samples)).toMatchFileSnapshot('fixtures/statements.sql')
})
