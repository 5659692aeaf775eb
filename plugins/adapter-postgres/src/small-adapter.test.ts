import { postgresDialect } from '@dvt/adapter-kit'
import { defineDialect, informationSchemaCatalog, insertRoute } from '@dvt/adapter-sdk'
import { openBench } from '@dvt/adapter-tests'
import { testServer, type TestDatabase } from '@dvt/test-engines'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'

import postgres from './index.ts'
import { open } from './testing/session.ts'

const server = await testServer('postgres')

describe.skipIf(server.missing)(server.title("the SDK's ready-made parts, on Postgres"), () => {
  let db: TestDatabase
  beforeAll(async () => {
    db = await server.createDatabase()
  })
  afterAll(() => db.drop())

  async function load(adapter: typeof postgres, identifier: string, sql: string) {
    const bench = await openBench(adapter, db.profile)
    onTestFinished(() => bench.close())
    return bench.load({ schema: 'public', identifier }, sql)
  }

  const standard = `select 'it''s \\ é' as s, 9007199254740993 as i, 18446744073709551615::ubigint as u, -0.5::decimal(2,2) as d,
    0.1::float as f, '-inf'::double as g, true as b, date '2031-03-04' as day, time '10:00:00.5' as t,
    timestamp '2031-03-04 10:00:00.123456' as ts, timestamptz '2031-03-04 10:00:00.5+02' as tz, null::int as nil`

  it('loads standard types with the default dialect and the INSERT route', async () => {
    const dialect = defineDialect()
    await load({ ...postgres, dialect, loadRoutes: [insertRoute(dialect)] }, 'standard', standard)
    await load(postgres, 'standard_copy', standard)
    expect(await db.sql('table standard')).toBe(await db.sql('table standard_copy'))
  })

  it("loads by Postgres's literals what binary COPY does", async () => {
    const sql = `${standard}, '\\x00\\xFF'::blob as y, date '0044-03-15 (BC)' as bc, '-1 month 2 days'::interval as v,
      ['a"b', null, 'NULL'] as texts, []::int[] as empty, {'a': [1]} as nested, '10:00:00+05:30'::timetz as z`
    await load({ ...postgres, loadRoutes: [insertRoute(postgresDialect)] }, 'literals', sql)
    await load(postgres, 'literals_copy', sql)
    expect(await db.sql('table literals')).toBe(await db.sql('table literals_copy'))
  })

  it('batches by bytes, and refuses a row that no statement can hold', async () => {
    const adapter = { ...postgres, loadRoutes: [insertRoute(postgresDialect, { maxStatementBytes: 1000 })] }
    await load(adapter, 'batched', "select repeat('é', 200) as s from range(9)")
    // Each statement is a transaction, and holds two rows of 400 bytes.
    expect(await db.rows('select count(*), count(distinct xmin::text) from batched')).toEqual([['9', '5']])
    await expect(load(adapter, 'batched', "select repeat('é', 500) as s")).rejects.toMatchObject({ code: 'DVT031' })
  })

  it('reads information_schema', async () => {
    await db.sql(
      `create schema "it's"; create table "it's".t (b numeric(9,2) not null, a varchar(5)); create view "it's".v as select 1`,
    )
    const session = await open(db.profile)
    onTestFinished(() => session.close())
    const column = (declared: object) => ({ type: { kind: 'text' } as const, nativeType: Object.values(declared).join() })
    const catalog = informationSchemaCatalog({ dialect: defineDialect(), query: session.query, column })
    const schema = { database: db.name, schema: "it's" }
    expect(await catalog.listSchemas(db.name)).toContain("it's")
    expect((await catalog.listRelations(schema)).map(({ identifier, kind }) => `${identifier} ${kind}`).toSorted()).toEqual([
      't table',
      'v view',
    ])
    expect(await catalog.columns({ ...schema, identifier: 't' })).toMatchObject([
      { name: 'b', nullable: false, nativeType: 'numeric,,9,2' },
      { name: 'a', nullable: true, nativeType: 'character varying,5,,' },
    ])
  })
})
