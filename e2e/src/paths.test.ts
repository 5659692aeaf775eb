import { type TestDatabase, testServer } from '@dvt/test-engines'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

import { copyProject, duckdb, type Finished, sqlite, type TestProject } from './index.ts'

const [postgres, mysql] = await Promise.all([testServer('postgres'), testServer('mysql')])

describe.skipIf(postgres.missing || mysql.missing)(mysql.title(postgres.title('orders on MySQL, customers on Postgres')), () => {
  let crm: TestDatabase, finance: TestDatabase, warehouse: TestDatabase, mart: TestDatabase
  let project: TestProject
  const dvt = (args: string) => project.dvt(args, { CRM_SCHEMA: crm.name })

  beforeAll(async () => {
    ;[crm, mart, finance, warehouse] = await Promise.all([
      mysql.createDatabase(),
      mysql.createDatabase(),
      postgres.createDatabase(),
      postgres.createDatabase(),
    ])
    project = copyProject('paths', {
      warehouse: { ...warehouse.profile, threads: 4 },
      mysql_prod: crm.profile,
      postgres_prod: { ...finance.profile, read_only: true },
      mart: mart.profile,
      till: { type: 'sqlite', schemas_and_paths: { main: 'till.db' } },
      laptop: { type: 'duckdb', path: 'laptop.duckdb' },
    })
    await Promise.all([crm.sql(project.read('setup/crm.sql')), finance.sql(project.read('setup/finance.sql'))])
  })

  afterAll(async () => {
    project.remove()
    await Promise.all([crm, finance, warehouse, mart].map((database) => database.drop()))
  })

  it('plans without writing, and calls provisional what needs unbuilt tables', async () => {
    const { code, stdout, output } = await dvt('plan --json')
    expect(code, output).toBe(0)
    const plan = JSON.parse(stdout)
    const nodes = Object.fromEntries(plan.nodes.map((node: { name: string }) => [node.name, node]))
    expect(plan.version).toBe(1)
    expect(nodes.report).toMatchObject({
      unique_id: 'model.paths.report',
      target: 'warehouse',
      path: 'extraction',
      dialect: 'duckdb',
      provisional: false,
      load: { route: 'binary_copy', publish: 'transaction' },
      errors: [],
    })
    expect(nodes.report.extractions).toMatchObject([
      { connection: 'mysql_prod', columns: ['id', 'buyer_id', 'total', 'placed_on'] },
      { connection: 'postgres_prod', columns: ['id', 'tier'] },
    ])
    expect(nodes.tiers).toMatchObject({ path: 'default_pushdown', dialect: 'postgres', provisional: true, load: null })
    expect(nodes.tiers_copy).toMatchObject({
      path: 'cross_target',
      provisional: true,
      extractions: [],
      load: { route: 'batch_insert' },
    })
    expect(nodes.orders_view.warnings).toMatchObject([{ code: 'DVT001' }])
    expect(await warehouse.sql("select count(*) from pg_tables where schemaname = 'public'")).toBe('0')
    expect(() => project.read('till.db')).toThrow(/ENOENT/)
  })

  const report = 'select id, total, tier from report order by id'
  it.each([
    ['warehouse', 'binary_copy', () => warehouse.rows(report)],
    ['mart', 'load_data', () => mart.rows(report)],
    ['till', 'batch_insert', () => sqlite(project.path('till.db'), { query: report })],
    ['laptop', 'native', () => duckdb(project.path('laptop.duckdb'), report)],
  ])('joins them into %s by %s, asking each source for only what is needed', async (target, route, rows) => {
    const { code, output } = await dvt(`run --select report --target ${target}`)
    expect(code, output).toBe(0)
    expect(await rows()).toEqual([
      ['2', '20.25', 'gold'],
      ['3', '30.75', 'silver'],
    ])
    const response = project.results().report!.adapter_response
    expect(response).toMatchObject({ rows_affected: 2, dvt: { path: 'extraction', route } })
    const sent = (connection: string) => response.dvt!.extractions.find((extraction) => extraction.connection === connection)!
    expect(sent('mysql_prod').sql).toMatch(/where.*placed_on.*2026-07-01/is)
    expect(sent('mysql_prod').sql).not.toMatch(/note|\*/)
    expect(sent('postgres_prod').sql).toMatch(/where.*tier.*gold.*silver/is)
    expect(sent('postgres_prod').sql).not.toMatch(/name|\*/)
    expect(sent('postgres_prod').rows).toBe(2)
  })

  describe('one build', () => {
    let build: Finished
    beforeAll(async () => {
      build = await dvt('build')
    })

    it('succeeds, and first names the connections that it writes to', () => {
      expect(build.code, build.output).toBe(0)
      const writing = build.stdout.split('\n').find((line) => line.includes('Writing to'))
      for (const name of ['warehouse (postgres', 'mysql_prod (mysql', 'till (sqlite']) expect(writing).toContain(name)
      expect(writing).not.toContain('postgres_prod')
    })

    it.each([
      ['tiers', 'default_pushdown', () => warehouse.rows('select * from tiers order by 1'), 'gold 20.25,silver 30.75'],
      ['big_orders', 'non_default_pushdown', () => crm.rows('select * from big_orders order by 1'), '4 12,5 99'],
      ['by_month', 'extraction', () => warehouse.rows('select * from by_month order by 1'), 'July 4,June 1'],
      [
        'tiers_copy',
        'cross_target',
        () => sqlite(project.path('till.db'), { query: 'select * from tiers_copy order by 1' }),
        'gold 20.25 EUR,silver 30.75 EUR',
      ],
    ])('builds %s by %s', async (name, path, rows, expected) => {
      expect(project.results()[name]!.adapter_response.dvt!.path).toBe(path)
      expect(build.stdout).toMatch(new RegExp(`START .*${name} \\(${path}`))
      expect((await rows()).map((row) => row.join(' ')).join()).toBe(expected)
    })

    it('builds a federated view as a table, with a warning', async () => {
      expect(build.stdout).toContain('DVT001')
      expect(await warehouse.sql("select relkind from pg_class where relname = 'orders_view'")).toBe('r')
    })

    it("runs a loaded model's hooks in its target's dialect", async () => {
      expect(await sqlite(project.path('till.db'), { query: 'select * from hooked' })).toEqual([['1']])
    })

    it("lets a federated template query and describe another engine's table", async () => {
      expect(await warehouse.rows('select * from introspective')).toEqual([['duckdb', '5', '5']])
    })

    it("stores a read_only source's failures on the default target", async () => {
      expect(await warehouse.rows('select * from public_dbt_test__audit.tiers_are_known')).toEqual([['bronze', '1']])
    })

    it('tests across engines, and stores the failures on the default target', async () => {
      expect(project.results().buyers_are_known).toMatchObject({ status: 'warn', failures: 1 })
      expect(await warehouse.sql('select * from public_dbt_test__audit.buyers_are_known')).toBe('99')
    })
  })

  it('snapshots a source on another engine', async () => {
    await crm.sql('update orders set total = 11.50 where id = 1')
    const { code, output } = await dvt('snapshot')
    expect(code, output).toBe(0)
    expect(await warehouse.rows('select total, dbt_valid_to is null from order_history where id = 1 order by 1')).toEqual([
      ['10.50', 'f'],
      ['11.50', 't'],
    ])
    expect(await warehouse.sql("select count(*) from pg_tables where tablename like '%dvt%'")).toBe('0')
  })

  it("holds a loaded model to its contract's columns", async () => {
    await project.dvt(['run', '--select', 'by_month', '--vars', '{counted_as: sales}'], { CRM_SCHEMA: crm.name })
    expect(project.results().by_month!.message).toMatch(/^DVT339.*it lacks sales, and the contract lacks orders/s)
  })

  it('verifies that a model gives the same rows without pushdown, and exits 1 for one that does not', async () => {
    project.write('models/fickle.sql', "select id, uuid() as tag from {{ source('crm', 'orders') }}")
    const { code, output } = await dvt('verify --select report tiers fickle')
    expect(output).toContain('PASS=1 WARN=0 ERROR=1 SKIP=0 NO-OP=1')
    expect(output).toMatch(/DVT010 in models\/fickle.sql.*lacks 5 rows and has 5 others/s)
    expect(code).toBe(1)
  })
})
