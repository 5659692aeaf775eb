import { type TestDatabase, testServer } from '@dvt/test-engines'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

import { copyProject, type TestProject } from './index.ts'

const postgres = await testServer('postgres')

describe.skipIf(postgres.missing)(postgres.title('an f_table whose inputs are on one engine'), () => {
  let shop: TestDatabase, warehouse: TestDatabase
  let project: TestProject
  const totals = [
    ['EAST', '1', '4.00'],
    ['east', '2', '5.50'],
  ]
  const totalsIn = (database: TestDatabase) => database.rows('select * from totals order by region collate "C"')
  const movement = (name: string) => project.results()[name]?.adapter_response.dvt

  beforeAll(async () => {
    ;[shop, warehouse] = await Promise.all([postgres.createDatabase(), postgres.createDatabase()])
    project = copyProject('whole-query', { warehouse: warehouse.profile, shop: shop.profile })
    await shop.sql(`create table orders (region text, total numeric(8,2));
      insert into orders values ('east', 2.5), ('east', 3), ('EAST', 4), ('west', 1)`)
  })

  afterAll(async () => {
    project.remove()
    await Promise.all([shop.drop(), warehouse.drop()])
  })

  it('is planned whole, or the plan says what prevents it', async () => {
    const { nodes } = JSON.parse((await project.dvt('plan --json')).stdout)
    expect(nodes).toMatchObject([
      { name: 'middle', path: 'extraction', why: expect.stringContaining('median') },
      { name: 'totals', path: 'whole_query', kept_local: [], extractions: [{ sql: expect.stringContaining('GROUP BY') }] },
    ])
  })

  it('moves only its result', async () => {
    const { code, output } = await project.dvt('run -s totals')
    expect(code, output).toBe(0)
    expect(movement('totals')).toMatchObject({ path: 'whole_query', route: 'binary_copy', extractions: [{ rows: 2 }] })
    expect(await totalsIn(warehouse)).toEqual(totals)
  })

  it('moves nothing when it lands beside its inputs', async () => {
    await project.dvt('run -s totals --target shop')
    expect(movement('totals')).toEqual({ path: 'whole_query', route: null, extractions: [] })
    expect(await totalsIn(shop)).toEqual(totals)
  })

  it('is computed in DuckDB under --no-pushdown', async () => {
    await project.dvt('run -s totals --no-pushdown')
    expect(movement('totals')).toMatchObject({ path: 'extraction', extractions: [{ rows: 4 }] })
    expect(await totalsIn(warehouse)).toEqual(totals)
  })

  it('is checked against DuckDB by verify', async () => {
    const { code, output } = await project.dvt('verify -s totals --log-level debug')
    expect(code, output).toBe(0)
    expect(output).toContain('GROUP BY 1')
  })
})
