import { once } from 'node:events'
import { createRequire } from 'node:module'
import { type AddressInfo, createServer } from 'node:net'

import { expect, it, onTestFinished, vi } from 'vitest'

import oracle from './index.ts'
import { splitStatements } from './statements.ts'
import { atBoundary, driver, type Reply, standInProfile, textReply } from './testing/boundary.ts'

const context = { name: 'test', projectDir: '.', access: 'write', duckdb: async () => undefined } as const

async function connect(answer: (sql: string) => Reply | undefined) {
  const { adapter, calls } = atBoundary(answer)
  const session = await adapter.connect(adapter.profile.parse(standInProfile), context)
  const batches = (sql: string) => {
    const result = session.read({ sql, columns: [{ name: 'N', nativeType: 'CLOB', type: { kind: 'text' } }] })
    return result.kind === 'rows' ? result.batches : []
  }
  return { session, batches, calls, pinned: calls.shift() }
}

it("gives exact text for what the driver's own decoders make of awkward bytes", async () => {
  vi.stubEnv('TZ', 'America/New_York')
  onTestFinished(() => void vi.unstubAllEnvs())
  const { BaseBuffer } = createRequire(import.meta.url)('oracledb/lib/impl/datahandlers/buffer.js')
  const codec = new BaseBuffer(Buffer.alloc(1))
  const hex = (text: string) => Buffer.from(text, 'hex')
  const cases = [
    [driver.DB_TYPE_NUMBER, codec.parseOracleNumber(hex('c90218 2e445a0218 2e445a'.replaceAll(' ', ''))), '12345678901234567.89'],
    // This hour does not exist in New York.
    [driver.DB_TYPE_TIMESTAMP, codec.parseOracleDate(hex('78830309031f01075bcd15')), '2031-03-09 02:30:00.123456789'],
    [driver.DB_TYPE_DATE, codec.parseOracleDate(hex('6438030f0b0101')), '0044-03-15 (BC) 10:00:00'],
    [
      driver.DB_TYPE_TIMESTAMP_TZ,
      codec.parseOracleDate(hex('78830304051f01000003e8195a'), false),
      '2031-03-04 04:30:00.000001+00',
    ],
    [driver.DB_TYPE_BINARY_DOUBLE, -Infinity, '-inf'],
    [driver.DB_TYPE_RAW, hex('00ff'), '00ff'],
    [driver.DB_TYPE_VARCHAR, null, null],
  ] as const
  const { session } = await connect(() => ({
    columns: cases.map(([dbType]) => ({ name: 'C', dbType })),
    rows: [cases.map(([, value]) => value)],
  }))
  const { rows, columns } = await session.query('select 1 from dual')
  expect(rows).toEqual([cases.map(([, , text]) => text)])
  expect(columns.map(({ type }) => type.kind)).toEqual([
    'decimal',
    'timestamp',
    'timestamp',
    'timestamptz',
    'float',
    'bytes',
    'text',
  ])
})

it('reads page by page, closes its cursor however it ends, and fails with a late error', async () => {
  let fetched = 0
  function* numbers(count: number, error?: string) {
    for (let n = 0; n < count; n++) yield [String(fetched++)]
    if (error) yield new Error(error)
  }
  const scripts: Record<string, Reply['rows']> = {
    paged: numbers(250),
    empty: [],
    endless: numbers(Infinity),
    cut: numbers(150, 'NJS-500: connection to Oracle Database was closed or broken'),
  }
  const { batches, calls } = await connect((sql) => ({ ...textReply(['']), rows: scripts[sql] }))
  const sizes = async (sql: string, most = Infinity) => {
    const found = []
    for await (const batch of batches(sql)) if (found.push(batch.length) >= most) break
    return found
  }
  expect([await sizes('paged'), await sizes('empty'), await sizes('endless', 1)]).toEqual([[100, 100, 50], [], [100]])
  expect(fetched).toBe(350)
  await expect(sizes('cut')).rejects.toMatchObject({ code: 'DVT108', transient: true })
  expect(calls.filter((call) => call === '<close cursor>')).toHaveLength(4)
})

it('pins its session, and commits by itself only outside a transaction', async () => {
  const { session, calls, pinned } = await connect(() => undefined)
  await session.transactions?.begin()
  await session.query('delete from t;\ninsert into t values (1);')
  await session.transactions?.commit()
  await session.query('delete from u')
  expect(pinned).toContain("TIME_ZONE = '+00:00' NLS_NUMERIC_CHARACTERS = '.,'")
  expect(calls).toEqual(['[uncommitted] delete from t', '[uncommitted] \ninsert into t values (1)', '<commit>', 'delete from u'])
})

it('sorts errors, and places them in characters', async () => {
  const { session } = await connect((sql) =>
    sql.includes('ORA') ? { error: Object.assign(new Error(sql.slice(5)), { offset: 5 }) } : undefined,
  )
  for (const [number, code] of Object.entries({
    '00942': 'DVT402',
    '00904': 'DVT403',
    '01031': 'DVT404',
    '00054': 'DVT110',
    '01013': 'DVT111',
    '00933': 'DVT401',
  })) {
    await expect(session.query(`a;'é'  ORA-${number}`)).rejects.toMatchObject({ code, sqlOffset: 6 })
  }
})

it.each([
  ["select ';', q'[a';]' from t -- ;\n; ; select 2\n/\n3 from t", ["select ';', q'[a';]' from t -- ;", 'select 2\n/\n3 from t']],
  [
    'begin if a then b; end if; x := case when 1 = 1 then 2 end; end;\ndrop table t',
    ['begin if a then b; end if; x := case when 1 = 1 then 2 end; end;', 'drop table t'],
  ],
  ['begin a; end -- done', ['begin a; end;']],
  ['declare n number; begin null; end;\n/\ncommit', ['declare n number; begin null; end;', 'commit']],
  ["select a_b, '_c' from (select 1 from t) _filtered", [`select a_b, '_c' from (select 1 from t) "_FILTERED"`]],
  [
    'with e as (with a as (select 1 from t) select * from a) select * from e',
    ['with a as (select 1 from t),\ne as ( select * from a)\nselect * from e'],
  ],
])('sends %j as the server takes it', (sql, statements) => {
  expect(splitStatements(sql).map((statement) => statement.sql.trim())).toEqual(statements)
})

it('loads the real driver, and reports a listener that hangs up', async () => {
  const greetings: string[] = []
  const listener = createServer((socket) =>
    socket.once('data', (chunk) => (greetings.push(chunk.toString('latin1')), socket.destroy())),
  )
  await once(listener.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void listener.close())
  const profile = oracle.profile.parse({ ...standInProfile, port: (listener.address() as AddressInfo).port })
  await expect(oracle.connect(profile, context)).rejects.toMatchObject({ transient: true })
  expect(greetings).not.toEqual([])
})
