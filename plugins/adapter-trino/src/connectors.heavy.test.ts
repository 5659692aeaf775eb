import { type OpenBench, openBench } from '@dvt/adapter-tests'
import { type TestDatabase, testServer } from '@dvt/test-engines'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

import adapter from './index.ts'

const trino = await testServer('trino')

describe.skipIf(trino.missing)(trino.title("Trino's other connectors"), () => {
  let database: TestDatabase
  let bench: OpenBench
  const table = (catalog: string, identifier: string) => ({ database: catalog, schema: database.name, identifier })

  beforeAll(async () => {
    database = await trino.createDatabase()
    bench = await openBench(adapter, database.profile)
    await bench.sql(['hive', 'memory'].map((catalog) => `create schema ${catalog}.${database.name}`))
  })

  afterAll(async () => {
    await bench.close()
    await database.drop()
  })

  it('upserts into Hive, which cannot merge', async () => {
    const relation = table('hive', 'merged')
    const options = { materialized: 'f_incremental', config: { unique_key: 'id' } } as const
    for (const rows of ["(1, 'a'), (null, 'a')", "(null, 'b'), (3, 'b')"]) {
      await bench.load(relation, `from (values ${rows}) as batch(id, v)`, options)
    }
    expect((await bench.read(relation, 'from stored order by id')).map(String)).toEqual(['1,a', '3,b', ',b'])
  })

  it('reads the types that Iceberg lacks', async () => {
    await bench.sql(`create table memory.${database.name}.rare as select
      cast('a' as char(3)) as padded, interval '-1 02:03:04.005' day to second as span, interval '-1-2' year to month as months,
      timestamp '2031-10-26 00:30:00.123 UTC' at time zone 'Europe/Paris' as twice, timestamp '2031-03-04 10:00:00.123456789' as fine,
      cast(row(decimal '12345678901234567.89', array[date '2031-03-04']) as row(d decimal(19,2), days array(date))) as nested,
      array[x'00ff'] as blobs`)
    const sql = 'select padded, epoch_ms(span), months, twice, fine, nested.d, nested.days[1] from stored'
    expect(await bench.read(table('memory', 'rare'), sql)).toEqual([
      [
        'a  ',
        '-93784005',
        '-1 year -2 months',
        '2031-10-26 00:30:00.123+00',
        '2031-03-04 10:00:00.123456789',
        '12345678901234567.89',
        '2031-03-04',
      ],
    ])
    await expect(bench.read(table('memory', 'rare'), 'select blobs from stored')).rejects.toMatchObject({ code: 'DVT031' })
  })
})
