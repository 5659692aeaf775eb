import { readdirSync } from 'node:fs'

import { expect, test } from 'vitest'

import sqlite from './index.ts'
import { project } from './testing/project.ts'

const refusal = (fields: object) => sqlite.profile.safeParse(fields).error?.issues[0]?.message

test('a profile needs a path, and not :memory:', () => {
  expect(refusal({ schema: 'main' })).toBe('sqlite: missing database path — set schemas_and_paths, schema_directory, or database')
  expect(refusal({ database: ':memory:' })).toContain(':memory: is not supported')
  expect(refusal({ schemas_and_paths: { main: ':memory:' } })).toContain(':memory: is not supported')
})

test('files come from the map, then the directory, and database names none', async () => {
  const { open, connect } = project()
  for (const name of ['db/shop', 'db/tills', 'db/returns'])
    open(`${name}.db`).exec(`create table t as select '${name}' as origin`)
  const connection = await connect({
    database: 'shop',
    schemas_and_paths: { main: 'db/shop.db', Tills: 'db/tills.db' },
    schema_directory: 'db',
  })
  expect(await connection.catalog.listSchemas(undefined)).toEqual(['main', 'Tills', 'returns'])
  const { rows } = await connection.query('select * from main.t, tills.t, RETURNS.T')
  expect(rows).toEqual([['db/shop', 'db/tills', 'db/returns']])
})

test('a scanned file whose name the map claims is an error', async () => {
  const { open, connect } = project()
  open('more/tills.db').exec('create table t (id)')
  await expect(connect({ schemas_and_paths: { tills: 'tills.db' }, schema_directory: 'more' })).rejects.toThrow(
    /schema 'tills' is both .*tills\.db in schemas_and_paths and .*more.tills\.db in schema_directory/,
  )
})

test('an unknown schema has one message, however it is met', async () => {
  const connection = await project().connect({ schemas_and_paths: { main: 'shop.db' } })
  const message = "sqlite: schema 'raw' not in schemas_and_paths (has: [main])"
  await expect(connection.query('select * from raw.orders')).rejects.toThrow(message)
  await expect(connection.query('create table "raw".orders (id)')).rejects.toThrow(message)
  await expect(connection.catalog.columns({ schema: 'raw', identifier: 'orders' })).rejects.toThrow(message)
})

test('nothing is created in a main that has no file', async () => {
  const connection = await project().connect({ schema: 'tills', schemas_and_paths: { tills: 'tills.db' } })
  for (const name of ['lost', '"main"."lost"']) {
    await expect(connection.query(`create table ${name} (id)`)).rejects.toThrow(
      "schema 'main' not in schemas_and_paths (has: [tills])",
    )
  }
})

test('a file is created by the first write to it, and open connections then see it', async () => {
  const { folder, connect } = project()
  const fields = {
    schemas_and_paths: { main: 'db/shop.db', tills: 'db/tills.db', unused: 'db/unused.db' },
    schema_directory: 'db',
  }
  const [writer, reader] = [await connect(fields), await connect(fields, 'read')]
  expect(await writer.catalog.listRelations({ schema: 'main' })).toEqual([])
  await expect(reader.query('select * from tills.t')).rejects.toMatchObject({ code: 'DVT402' })
  expect(readdirSync(folder)).toEqual([])

  await writer.query(
    'begin; create table main.t as select 1; create table tills.t as select 2; create table marts.t as select 3; commit',
  )
  expect(readdirSync(`${folder}/db`)).toEqual(['marts.db', 'shop.db', 'tills.db'])
  expect((await reader.query('select * from main.t, tills.t, marts.t')).rows).toEqual([['1', '2', '3']])
  await expect(reader.query('drop table tills.t')).rejects.toMatchObject({ code: 'DVT404' })
})

test("a source with no schema reads its namesake, else the output's schema", () => {
  const profile = sqlite.profile.parse({ schemas_and_paths: { main: 'shop.db', tills: 'tills.db' } })
  const { folder } = project()
  expect(['tills', 'crm'].map((name) => sqlite.sourceSchema!(name, profile, folder))).toEqual(['tills', 'main'])
})

test('more files than SQLite can attach are refused', async () => {
  const { open, connect } = project()
  for (let file = 0; file < 11; file++) open(`db/s${file}.db`).exec('create table t (id)')
  await expect(connect({ schema_directory: 'db' })).rejects.toThrow('an output can have 10 files besides main')
})
