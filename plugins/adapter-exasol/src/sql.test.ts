import { sampleText, sqlSamples } from '@dvt/adapter-tests'
import { Dialect, validate } from '@polyglot-sql/sdk'
import { expect, it } from 'vitest'

import exasol from './index.ts'

const samples = await sqlSamples(exasol, {
  schema: 'SHOP',
  tableOptions: { 'with keys': { partition_by_config: 'placed_at', distribute_by_config: ['id'], primary_key_config: ['id'] } },
})

it('writes the SQL that is kept as a fixture', () => expect(sampleText(samples)).toMatchFileSnapshot('fixtures/statements.sql'))

it('writes SQL that an independent parser takes', () => {
  const refused = (sql: string) => !validate(sql, Dialect.Exasol).valid
  expect(refused('create table (')).toBe(true)
  const unknownToTheParser = /^rename table |^alter table \S+ (?:partition|distribute) by |instr\(/i
  expect(
    Object.values(samples)
      .flat()
      .filter((sql) => !unknownToTheParser.test(sql) && refused(sql)),
  ).toEqual([])
})
