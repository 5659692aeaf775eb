import { sampleText, sqlSamples } from '@dvt/adapter-tests'
import { Dialect, validate } from '@polyglot-sql/sdk'
import { expect, it } from 'vitest'

import starrocks from './index.ts'
import { awaitSchemaChange } from './schema-change.ts'
import { starrocksColumn } from './types.ts'

const samples = await sqlSamples(starrocks, {
  schema: 'shop',
  tableOptions: {
    'with a unique key': { materialized: 'incremental', unique_key: 'id', properties: { replication_num: 1 } },
    partitioned: {
      partition_type: 'Expr',
      partition_by: "date_trunc('day', placed_at)",
      distributed_by: ['id'],
      buckets: 8,
      order_by: ['id'],
    },
  },
})

it('writes the SQL that is kept as a fixture', () => expect(sampleText(samples)).toMatchFileSnapshot('fixtures/statements.sql'))

it('writes SQL that an independent parser takes', () => {
  const refused = (sql: string) => !validate(sql, Dialect.StarRocks).valid
  expect(refused('create table (')).toBe(true)
  const unknownToTheParser = ['comments', 'table: with a unique key', 'table: partitioned', 'materialized_view']
  expect(Object.keys(samples).filter((title) => samples[title]?.some(refused))).toEqual(unknownToTheParser)
})

it('knows a type by each of its spellings', () => {
  const declared = ['tinyint(1)', 'bigint(20) unsigned', 'DECIMAL64(9, 2)', 'int(11)']
  expect(declared.map((type) => starrocksColumn('a', type).nativeType)).toEqual(['boolean', 'largeint', 'decimal(9,2)', 'int'])
  expect(['array<int(11)>', 'hll', 'decimal(50, 2)'].filter((type) => !starrocksColumn('a', type).inexact)).toEqual([])
})

it('waits for a change to a column, and fails if the server gives it up', async () => {
  const states = ['RUNNING', 'CANCELLED']
  const columns = ['State', 'Msg'].map((name) => starrocksColumn(name, 'string'))
  const waiting = awaitSchemaChange('alter table shop.`a b` add column c int', async () => ({
    columns,
    rows: [[states.shift() ?? '', 'no room']],
  }))
  await expect(waiting).rejects.toThrow('The change to a b was cancelled: no room')
})
