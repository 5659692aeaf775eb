import { expect, it } from 'vitest'

import { hoistWith } from './nested-with.ts'

it.each([
  [
    'select count(*) from (with a as (select 1 n) select * from a) t',
    'with a as (select 1 n)\nselect count(*) from ( select * from a) t',
  ],
  [
    'with e as (with a (n) as (select 1), [b c] as (select n from a) select * from [b c]) select * from e',
    'with a (n) as (select 1),\n[b c] as (select n from a),\ne as ( select * from [b c])\nselect * from e',
  ],
  [
    "drop table x;insert into x select * from (-- it's (\nWITH a AS (select ');' s -- )\n) select s from a) t",
    "drop table x;with a AS (select ');' s -- )\n)\ninsert into x select * from ( select s from a) t",
  ],
  [
    'select * from s.a join (with a as (select 1 n) select * from a) t on 1 = 1',
    'with a as (select 1 n)\nselect * from s.a join ( select * from a) t on 1 = 1',
  ],
])('lifts a nested WITH out of %j', (sql, hoisted) => expect(hoistWith(sql)).toBe(hoisted))

it.each([
  'with a as (select 1 n) select * from a with (nolock)',
  "select '(with a as (select 1) select 2)'",
  'select * from a join (with a as (select 1 n) select * from a) t on 1 = 1',
  'with a as (with a as (select 1 n) select * from a) select * from a',
  'select * from (with a as (select 1 n) select * from a) s, (with a as (select 2 n) select * from a) t',
])('leaves %j alone', (sql) => expect(hoistWith(sql)).toBe(sql))
