import { type TestDatabase, testServer } from '@dvt/test-engines'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

import adapter from './index.ts'

const spark = await testServer('spark')

describe.skipIf(spark.missing)(spark.title("Spark's tables"), () => {
  let database: TestDatabase
  beforeAll(async () => void (database = await spark.createDatabase()))
  afterAll(() => database.drop())

  it('overwrites only the partitions that get rows, and another session sees that', async () => {
    const context = { name: 'spark', projectDir: '.', access: 'write', duckdb: () => Promise.reject(new Error()) } as const
    const connect = () => adapter.connect(adapter.profile.parse(database.profile), context)
    const [writer, reader] = [await connect(), await connect()]
    const table = (identifier: string) => ({
      sql: `${database.name}.${identifier}`,
      identifier,
      name: { identifier },
      kind: 'table' as const,
    })
    const [target, source, config] = [table('target'), table('source'), { partition_by: 'part', file_format: 'parquet' }]
    const { native } = adapter.dialect
    const rows = async () => (await reader.query(`select * from ${target.sql}`)).rows.map(String).toSorted()
    const sql = "select * from values ('old', 1), ('old', 2) as t(v, part)"
    await writer.query(native.createTableAs({ relation: target, sql, config, temporary: false }).join(';'))
    await writer.query(`create view ${source.sql} as select 'new' as v, 2 as part`)
    expect(await rows()).toEqual(['old,1', 'old,2'])

    const columns = (await writer.catalog.columns({ schema: database.name, identifier: 'target' })).map((column) => ({
      ...column,
      sql: column.name,
    }))
    const request = { target, source, spare: table('spare'), columns, updateColumns: [], uniqueKey: [], predicates: [], config }
    const statements = await native.strategies['insert_overwrite']?.({ ...request, query: (text) => writer.query(text) })
    await writer.query(statements?.join(';') ?? '')
    expect(await rows()).toEqual(['new,2', 'old,1'])
    await Promise.all([writer.close(), reader.close()])
  })
})
