import { sampleText, serveLoopback, sqlSamples, stagedLoad } from '@dvt/adapter-tests'
import { expect, it, onTestFinished, vi } from 'vitest'

import { withFiles } from './ddl.ts'
import athena from './index.ts'

const row = (...values: (string | undefined)[]) => ({ Data: values.map((VarCharValue) => ({ VarCharValue })) })
const state = (State: string, StateChangeReason?: string) => ({
  QueryExecution: { StatementType: 'DML', Status: { State, StateChangeReason } },
})
const fault = (type: string, Message = '') => ({ __type: type, Message })

/** Each operation gives its replies in turn, and then repeats the last. */
async function standIn(replies: Record<string, object[]> = {}) {
  const queues: Record<string, object[]> = {
    StartQueryExecution: [{ QueryExecutionId: 'q' }],
    GetQueryExecution: [state('SUCCEEDED')],
    ...replies,
  }
  const calls: { operation: string; input: Record<string, string> }[] = []
  const server = await serveLoopback(({ headers, body, method, url }) => {
    const operation = String(headers['x-amz-target'] ?? `S3.${method}`).split('.')[1] ?? ''
    if (operation === 'GET')
      return {
        body: `<ListBucketResult><Contents><Key>${url.searchParams.get('prefix')}part</Key></Contents></ListBucketResult>`,
      }
    calls.push({ operation, input: operation === 'POST' ? { body: String(body) } : JSON.parse(String(body)) })
    if (operation === 'POST') return { body: '<DeleteResult/>' }
    const queue = queues[operation] ?? [{}]
    const reply = (queue.length > 1 ? queue.shift() : queue[0]) ?? {}
    return { status: '__type' in reply ? 400 : 200, body: reply }
  })
  const endpoint = `http://127.0.0.1:${server.port}`
  vi.stubEnv('AWS_ENDPOINT_URL', endpoint)
  const keys = { aws_access_key_id: 'fake', aws_secret_access_key: 'fake' }
  const profile = athena.profile.parse({
    region_name: 'eu-west-1',
    s3_staging_dir: 's3://lake/athena',
    schema: 'shop',
    endpoint_url: endpoint,
    poll_interval: 0.01,
    ...keys,
  })
  const connection = await athena.connect(profile, {
    name: 'lake',
    projectDir: '.',
    access: 'write',
    duckdb: vi.fn<() => Promise<unknown>>(),
  })
  onTestFinished(async () => {
    await connection.close()
    await server.close()
    vi.unstubAllEnvs()
  })
  return {
    connection,
    profile,
    inputs: (name: string) => calls.filter(({ operation }) => operation === name).map(({ input }) => input),
  }
}

const name = { database: 'awsdatacatalog', schema: 'shop', identifier: 'orders' }
const orders = { name, sql: 'orders', identifier: 'orders', kind: 'table' } as const

it('reads every page exactly, past throttling and a return to the queue', async () => {
  const ResultSetMetadata = {
    ColumnInfo: [
      { Name: 'n', Type: 'bigint' },
      { Name: 's', Type: 'varchar' },
      { Name: 't', Type: 'timestamp' },
    ],
  }
  const page = (Rows: object[], NextToken?: string) => ({ ResultSet: { ResultSetMetadata, Rows }, NextToken })
  const { connection, inputs } = await standIn({
    StartQueryExecution: [fault('TooManyRequestsException'), { QueryExecutionId: 'q' }],
    GetQueryExecution: ['RUNNING', 'QUEUED', 'SUCCEEDED'].map((each) => state(each)),
    GetQueryResults: [
      page([row('n', 's', 't'), row('9007199254740993', '', '2031-03-04 10:00:00.123456')], 'a'),
      page([], 'b'),
      page([row(undefined, 's', undefined)]),
    ],
  })
  expect((await connection.query('select 1')).rows).toEqual([
    ['9007199254740993', '', '2031-03-04 10:00:00.123456'],
    [null, 's', null],
  ])
  const [first, second] = inputs('StartQueryExecution')
  expect(second).toEqual(first)
})

it.each([
  ['DVT402', { GetQueryExecution: [state('FAILED', 'TABLE_NOT_FOUND: line 1:15')] }],
  ['DVT111', { GetQueryExecution: [state('CANCELLED')] }],
  ['DVT105', { StartQueryExecution: [fault('UnrecognizedClientException')] }],
  ['DVT108', { GetQueryExecution: [fault('InvalidRequestException')] }],
])('gives %s, and does not invite a retry', async (code, replies) => {
  const { connection } = await standIn(replies)
  await expect(connection.query('select 1')).rejects.toMatchObject({ code, transient: false })
})

it('stops a running query', async () => {
  const { connection, inputs } = await standIn({ GetQueryExecution: [state('RUNNING'), state('CANCELLED')] })
  await Promise.all([expect(connection.query('select 1')).rejects.toMatchObject({ code: 'DVT111' }), connection.cancel?.()])
  expect(inputs('StopQueryExecution')).toContainEqual({ QueryExecutionId: 'q' })
})

it("reads the catalog's types, and finds no columns in a missing table", async () => {
  const TableMetadata = {
    Columns: [{ Name: 'a', Type: 'struct<int:array<string>>' }],
    PartitionKeys: [{ Name: 'p', Type: 'int' }],
  }
  const { connection } = await standIn({
    GetTableMetadata: [{ TableMetadata }, fault('MetadataException', 'EntityNotFoundException')],
  })
  expect((await connection.catalog.columns(name)).map(({ nativeType }) => nativeType)).toEqual([
    'row("int" array(varchar))',
    'integer',
  ])
  expect(await connection.catalog.columns(name)).toEqual([])
})

it.each([
  ['s3://lake/athena/tables/shop/orders/1', [expect.stringContaining('athena/tables/shop/orders/1/part')]],
  ['s3://lake/athena/tables/', []],
  ['s3://lake/raw/orders', []],
])("deletes a dropped table's files only inside the data folder: %s", async (location, deleted) => {
  const { connection, inputs } = await standIn({ GetTableMetadata: [{ TableMetadata: { Parameters: { location } } }] })
  await connection.query(athena.dialect.native.dropRelation(orders).join(''))
  expect(inputs('StartQueryExecution')[0]?.['QueryString']).toBe('drop table if exists `shop`.`orders`')
  expect(inputs('POST').map((input) => input['body'])).toEqual(deleted)
})

it("deletes an overwritten partition's files, whatever comments surround the statement", async () => {
  const Location = 's3://lake/athena/tables/shop/orders/1/day=a'
  const { connection, inputs } = await standIn({ GetPartition: [{ Partition: { StorageDescriptor: { Location } } }] })
  const note = withFiles({ table: name, partition: ['a'] })
  await connection.query(`/* before */\nalter table orders drop if exists partition (day = 'a')${note}\n/* after */`)
  expect(inputs('GetPartition')).toMatchObject([{ PartitionValues: ['a'] }])
  expect(inputs('POST')[0]?.['body']).toContain('orders/1/day=a/part')
})

it('gives a new table a folder of its own', async () => {
  const { connection, inputs } = await standIn()
  await connection.query(
    athena.dialect.native.createTableAs({ relation: orders, sql: 'select 1', config: {}, temporary: false }).join(''),
  )
  expect(inputs('StartQueryExecution')[0]?.['QueryString']).toMatch(
    /external_location = 's3:\/\/lake\/athena\/tables\/shop\/orders\/[\w-]{36}\/'/,
  )
})

it('stages Parquet that holds the exact values', async () => {
  const { rows, statements } = await stagedLoad(athena, (await standIn()).profile)
  expect(rows).toEqual([
    [
      '9007199254740993',
      '12345678901234567890.123456789012345678',
      "it's \\ é",
      '2031-03-04 10:00:00.123456',
      '2031-03-04 08:00:00.000001',
      '00FF',
    ],
  ])
  await expect(statements.map((sql) => `${sql};\n`).join('')).toMatchFileSnapshot('fixtures/stage.sql')
})

it('cannot load without a stage', async () => {
  expect((await athena.loadRoutes[0]?.check?.(await standIn()))?.fix).toContain('Set stage')
})

it('writes the SQL in the fixture', async () => {
  const iceberg = { table_type: 'iceberg' }
  // The samples' snapshot has no config.
  const native = { ...athena.dialect.native }
  const { snapshotMerge } = native
  native.snapshotMerge = snapshotMerge && ((request) => snapshotMerge({ ...request, config: iceberg }))
  const samples = await sqlSamples(
    { ...athena, dialect: { ...athena.dialect, native } },
    {
      ...name,
      tableOptions: { hive: { partitioned_by: ['day'] }, iceberg: { ...iceberg, partitioned_by: ['day(at)'] } },
      strategyConfigs: { merge: iceberg, microbatch: iceberg, insert_overwrite: { partitioned_by: ['day'] } },
      query: async () => ({ columns: [], rows: [['2031-03-04']] }),
    },
  )
  await expect(sampleText(samples)).toMatchFileSnapshot('fixtures/statements.sql')
})
