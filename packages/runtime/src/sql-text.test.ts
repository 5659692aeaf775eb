import { expect, it } from 'vitest'

import { cte, dropSpareAliases, isBlank, prependCtes } from './sql-text.ts'

it.each([
  ['select 1', 'with e as (\nq\n) select 1'],
  ['-- with\nWITH a as (x) y', '-- with\nWITH e as (\nq\n), a as (x) y'],
  ['with /* c */ recursive a as (x) y', 'with /* c */ recursive e as (\nq\n), a as (x) y'],
  ['with recursive_total as (x) y', 'with e as (\nq\n), recursive_total as (x) y'],
])('puts an ephemeral model ahead of %j', (sql, expected) => {
  expect(prependCtes(sql, [cte('e', 'q')])).toBe(expected)
})

it.each([
  [' as t', false],
  [' /* c */ t', false],
  [' "t"', false],
  [' orders', false],
  ['\nleft join u', true],
  [' -- t\nwhere x', true],
  [')', true],
  ['', true],
])('before %j, a filtered input keeps its own alias: %s', (following, kept) => {
  expect(dropSpareAliases(`from (q) _dbt_filtered_x${following}`)).toBe(`from (q)${kept ? ' _dbt_filtered_x' : ''}${following}`)
})

it('takes comments alone for no statement', () => {
  expect([' -- a\n/* b */ ', '/* a */ select 1'].map(isBlank)).toEqual([true, false])
})
