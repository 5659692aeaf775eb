import { openBench, type OpenBench } from '@dvt/adapter-tests'
import { testServer } from '@dvt/test-engines'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

import starrocks from './index.ts'
import { type Mishap, type StandIn, standIn } from './testing/stand-in.ts'

const server = await testServer('mysql')

describe.skipIf(server.missing)(server.title('stream_load, against a stand-in'), () => {
  let cluster: StandIn, bench: OpenBench
  beforeAll(async () => {
    cluster = await standIn(await server.createDatabase())
    bench = await openBench(starrocks, cluster.profile)
  })
  afterAll(async () => {
    await bench.close()
    await cluster.close()
  })
  function load(identifier: string, sql: string, ...mishaps: Mishap[]) {
    cluster.loads.length = 0
    cluster.mishaps.push(...mishaps)
    return bench.load({ schema: String(cluster.profile['schema']), identifier }, sql)
  }

  it('sends every value as exact text, in strict mode', async () => {
    await load(
      'sent',
      `select 9007199254740993 as n, '\\N' as "é", null::text as nil, timestamptz '2031-03-04 10:00:00.000001+01' as t`,
    )
    expect(cluster.loads).toMatchObject([
      {
        headers: { strict_mode: 'true', max_filter_ratio: '0' },
        rows: [{ n: '9007199254740993', é: '\\N', nil: null, t: '2031-03-04 09:00:00.000001' }],
      },
    ])
  })

  it('loads once through throttling, a lost reply and a job that is still running', async () => {
    await load('retried', 'select 1 as n', 'throttled', 'lost', { Status: 'Label Already Exists', ExistingJobStatus: 'RUNNING' })
    expect([cluster.loads.length, new Set(cluster.loads.map(({ headers }) => headers['label'])).size]).toEqual([4, 1])
    expect(await bench.sql('select n from retried')).toEqual([['1']])
  })

  it('keeps the old rows when the server refuses some of the new', async () => {
    await load('kept', 'select 1 as n')
    const refusal = { Status: 'Fail', Message: 'too many filtered rows', NumberFilteredRows: 1 }
    await expect(load('kept', 'select 2 as n', refusal)).rejects.toMatchObject({ code: 'DVT031' })
    expect(await bench.sql('select n from kept')).toEqual([['1']])
  })
})
