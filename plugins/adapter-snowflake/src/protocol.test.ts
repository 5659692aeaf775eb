import { createPublicKey, generateKeyPairSync, verify } from 'node:crypto'
import { existsSync } from 'node:fs'

import { openBench, routeText, sampleText, sqlSamples } from '@dvt/adapter-tests'
import { afterAll, describe, expect, it, vi } from 'vitest'

import { externalStage } from './external-stage.ts'
import adapter from './index.ts'
import { described, failure, result, startStandIn } from './testing/stand-in.ts'

// The driver takes this spelling too, so it stays off either way. The adapter's own is in lower case.
process.env.SNOWFLAKE_DISABLE_PLATFORM_DETECTION = 'TRUE'

const server = await startStandIn()
const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey
const byKey = { private_key: key.export({ format: 'der', type: 'pkcs8' }).toString('base64') }
const connect = (fields = {}) =>
  adapter.connect(adapter.profile.parse({ ...server.profile, ...fields }), {
    name: 'sf',
    projectDir: '.',
    access: 'write',
    duckdb: async () => null,
  })
const session = await connect()
const bench = await openBench(adapter, server.profile)
const table = (identifier: string) => ({ database: 'SHOP', schema: 'MARTS', identifier })
const sent = (end: string) => server.requests.filter(({ url }) => url.pathname.endsWith(end))

afterAll(async () => {
  await Promise.all([session.close(), bench.close()])
  await server.close()
})

it('turns off the probing of metadata addresses by itself', () => {
  expect(process.env.SNOWFLAKE_DISABLE_PLATFORM_DETECTION).toBe('true')
})

describe('reading', () => {
  it('keeps awkward values exact, and sends no telemetry about them', async () => {
    const columns = [
      ['BIG', 'NUMBER(38,0)', 'fixed', '9'.repeat(38), '9'.repeat(38)],
      ['PRICE', 'NUMBER(19,2)', 'fixed', '-12345678901234567.01', '-12345678901234567.01'],
      ['WORD', 'VARCHAR(9)', 'text', 'NULL', 'NULL'],
      ['FLAG', 'BOOLEAN', 'boolean', '0', 'false'],
      ['RATIO', 'FLOAT', 'text', '+3.0000000000000004E-001', '0.30000000000000004'],
      ['RAW', 'BINARY(2)', 'binary', '00FF', '00FF'],
      ['DAY', 'DATE', 'date', '-719162', '0001-01-01'],
      ['CLOCK', 'TIME(9)', 'time', '86399.999999000', '23:59:59.999999'],
      ['EVE', 'TIMESTAMP_NTZ(9)', 'timestamp_ntz', '-0.000001000', '1969-12-31 23:59:59.999999'],
      ['LAST', 'TIMESTAMP_TZ(9)', 'timestamp_tz', '253402300799.500000000 1770', '9999-12-31 23:59:59.5+00'],
      ['DOC', 'VARIANT', 'text', '{"a":9007199254740993}', '{"a":9007199254740993}'],
    ] as const
    server.on(/^DESCRIBE.*AWKWARD/, () => described(Object.fromEntries(columns.map(([name, type]) => [name, type]))))
    const wire = Object.fromEntries(columns.map(([name, , type]) => [name, type]))
    server.on(/^SELECT.*AWKWARD/, () => result(wire, [columns.map((column) => column[3]), columns.map(() => null)]))
    expect(await bench.read(table('AWKWARD'), 'select * from stored')).toEqual([
      columns.map((column) => column[4]),
      columns.map(() => null),
    ])
    expect(sent('/telemetry/send')).toEqual([])
    expect(existsSync('snowflake.log')).toBe(false)
  })

  it('refuses nanoseconds, unless read_as makes room for them', async () => {
    server.on(/^DESCRIBE.*FINE/, () => described({ AT: 'TIMESTAMP_NTZ(9)' }))
    server.on(/^SELECT.*FINE/, () => result({ AT: 'timestamp_ntz' }, [['1.123456789']]))
    await expect(bench.read(table('FINE'), 'select * from stored')).rejects.toMatchObject({ code: 'DVT031' })
    expect(await bench.read(table('FINE'), 'select * from stored', { at: { readAs: 'timestamp_ns' } })).toEqual([
      ['1970-01-01 00:00:01.123456789'],
    ])
  })

  it('downloads every chunk, in order', async () => {
    const chunks = [0, 1, 2].map((chunk) => Array.from({ length: 4000 }, (_, row) => [String(chunk * 4000 + row)]))
    server.on(/paged/, () => server.chunked({ N: 'fixed' }, chunks))
    expect((await session.query('select paged')).rows).toEqual(chunks.flat())
    expect((await session.query('select paged', { maxRows: 2 })).rows).toEqual([['0'], ['1']])
  })

  it('fails if rows are missing', async () => {
    server.on(/short/, () => server.chunked({ N: 'fixed' }, [[['1']]], 2))
    await expect(session.query('select short')).rejects.toMatchObject({ code: 'DVT108' })
  })

  it('gives an empty result its columns', async () => {
    server.on(/nothing/, () => result({ N: 'fixed' }, []))
    expect(await session.query('select nothing')).toMatchObject({
      columns: [{ name: 'N', nativeType: 'NUMBER(38,0)' }],
      rows: [],
    })
  })

  it('lists a schema of more than 10,000 tables', async () => {
    const names = Array.from({ length: 10_001 }, (_, index) => [`T${index}`])
    server.on(/OBJECTS IN SCHEMA SHOP.WIDE/, (sql) =>
      result({ name: 'text' }, sql.endsWith("FROM 'T9999'") ? names.slice(9999) : names.slice(0, -1)),
    )
    expect(await session.catalog.listRelations({ database: 'SHOP', schema: 'WIDE' })).toHaveLength(10_001)
  })
})

describe('statements', () => {
  it('splits a script only at its real semicolons', async () => {
    const script = ["select 'a\\';b'", " select $$;$$ // it's; here\n", ' select 1 as "a;\\"']
    await session.query(`${script.join(';')}; // done`)
    expect(server.statements.slice(-3)).toEqual(script)
  })

  it('repeats a throttled statement under the same request id', async () => {
    let calls = 0
    server.on(/throttled/, () => (calls++ === 0 ? { status: 429 } : result({ N: 'fixed' }, [['1']])))
    expect((await session.query('select throttled')).rows).toEqual([['1']])
    const [first, second] = sent('query-request')
      .slice(-2)
      .map(({ url }) => url.searchParams.get('requestId'))
    expect([calls, second]).toEqual([2, first])
  })

  it.each([
    ['001003', 'DVT401'],
    ['002003', 'DVT402'],
    ['000904', 'DVT403'],
    ['003001', 'DVT404'],
    ['000630', 'DVT109'],
  ])('reports error %s as %s', async (number, code) => {
    server.on(/failing/, () => failure(number, 'It failed.'))
    await expect(session.query('select failing')).rejects.toMatchObject({ code, message: 'It failed.' })
  })

  it('cancels on the server', async () => {
    const running = session.query('call system$wait(300)').catch((error: unknown) => error)
    await vi.waitUntil(() => server.statements.at(-1)?.includes('system$wait'), 60_000)
    await session.cancel?.()
    expect(await running).toMatchObject({ code: 'DVT111' })
  })

  it.each([
    [byKey, { AUTHENTICATOR: 'SNOWFLAKE_JWT' }],
    [
      { authenticator: 'oauth', token: 'refresh', oauth_client_id: 'id', oauth_client_secret: 'pw' },
      { AUTHENTICATOR: 'OAUTH', TOKEN: 'fresh-access-token' },
    ],
  ])('signs in without a password (%#)', async (fields, expected) => {
    await (await connect({ ...fields, password: undefined })).close()
    expect(JSON.parse(String(sent('login-request').at(-1)?.body)).data).toMatchObject(expected)
  })
})

describe('loading', () => {
  const text = "it's \\ é🙂\n); --"
  const model = `select 9007199254740993 as id, 20.5::decimal(38,18) as total, ${`'${text.replace("'", "''")}'`} as note, 0.1::float as ratio,
    '\\x00\\xFF'::blob as raw, timestamptz '2031-03-04 10:00:00.123456+05:30' as placed_at, [1, null] as tags, null::date as due`
  const row = [
    '9007199254740993',
    '20.500000000000000000',
    text,
    '0.10000000149011612',
    '00FF',
    '2031-03-04 04:30:00.123456+00:00',
    '[1,null]',
    null,
  ]

  it.each(['internal_stage', 'insert', 'streaming'])('%s sends the exact values', async (route) => {
    const loader = await openBench(adapter, { ...server.profile, ...byKey, load_method: route })
    server.statements.length = 0
    await loader.load(table('ORDERS'), model).finally(() => loader.close())
    expect(server.loaded).toEqual([row])
    const statements = server.statements.filter((sql) => !/^(?:SHOW|DESCRIBE|ALTER SESSION)/.test(sql))
    await expect(routeText(statements)).toMatchFileSnapshot(`fixtures/${route}.sql`)
  })

  it('signs its streaming requests with the key', () => {
    const [head, claims = '', signature = ''] = String(sent('/hostname')[0]?.headers.authorization).slice(7).split('.')
    expect(verify('sha256', Buffer.from(`${head}.${claims}`), createPublicKey(key), Buffer.from(signature, 'base64url'))).toBe(
      true,
    )
    expect(JSON.parse(Buffer.from(claims, 'base64url').toString()).sub).toBe('ACME-TEST.DVT')
  })

  it('refuses a JSON number that a variant would round', async () => {
    await expect(bench.load(table('ORDERS'), `select '[${'1'.repeat(39)}]'::json as doc`)).rejects.toMatchObject({
      code: 'DVT031',
    })
    await bench.load(table('ORDERS'), `select '["${'1'.repeat(39)}"]'::json as doc`)
  })

  it('copies bucket files in place, 1,000 at a time', async () => {
    const columns = [{ name: 'ID', type: { kind: 'integer', bits: 64, signed: true }, nativeType: 'NUMBER(19,0)' }] as const
    const files = Array.from({ length: 1001 }, (_, n) => ({
      key: `in/${n}.parquet`,
      address: `abfss://raw@acme.dfs.core.windows.net/in/${n}.parquet`,
      bytes: 1,
    }))
    const source = { connection: 'lake', type: 'azure', profile: { sas_token: 'sig=x' }, files, columns }
    const offer = { profile: adapter.profile.parse(server.profile), source, columns }
    expect(externalStage.inPlace?.accepts(offer)).toBe(true)
    expect(externalStage.inPlace?.accepts({ ...offer, source: { ...source, profile: {} } })).toBe(false)
    server.on(/FILES =/, (sql) =>
      result({ status: 'text', rows_loaded: 'fixed' }, sql.match(/\.parquet/g)?.map(() => ['LOADED', '2']) ?? []),
    )
    server.statements.length = 0
    const context = {
      ...offer,
      connection: session,
      staging: table('STAGED'),
      config: {},
      stage: vi.fn(),
      signal: new AbortController().signal,
    }
    expect(await externalStage.inPlace?.load(context)).toBe(2002)
    await expect(routeText(server.statements.toSpliced(1, 1))).toMatchFileSnapshot('fixtures/external_stage.sql')
  })

  it('publishes nothing if a file was not loaded', async () => {
    server.on(/^COPY/, () => result({ status: 'text', first_error: 'text' }, [['LOAD_FAILED', 'Bad value']]))
    await expect(bench.load(table('ORDERS'), model)).rejects.toThrow('Bad value')
    const after = server.statements.slice(server.statements.findLastIndex((sql) => sql.startsWith('COPY')) + 1)
    const tidying = after.filter((sql) => !sql.startsWith('ALTER SESSION'))
    expect(new Set(tidying.map((sql) => sql.slice(0, 10)))).toEqual(new Set(['DROP STAGE', 'DROP TABLE']))
  })
})

it('keeps its SQL as a fixture', async () => {
  const samples = await sqlSamples(adapter, {
    database: 'SHOP',
    schema: 'MARTS',
    strategyConfigs: { dynamic_table: { target_lag: '5 minutes', snowflake_warehouse: 'compute' } },
    tableOptions: { 'with options': { transient: false, cluster_by: ['id'], automatic_clustering: true, copy_grants: true } },
  })
  await expect(sampleText(samples)).toMatchFileSnapshot('fixtures/statements.sql')
})
