import { expect, test } from 'vitest'

import mysql from './index.ts'

const fields = { server: 'db.example.com', username: 'dvt', schema: 'shop' }

test('takes text for numbers and flags, as env_var gives them', () => {
  const profile = mysql.profile.parse({ ...fields, port: '3307', ssl_disabled: 'True', password: 1234 })
  expect(profile).toMatchObject({ port: 3307, ssl_disabled: true, password: '1234' })
  expect(mysql.address(profile, '.')).toBe('db.example.com:3307/shop')
})

test('takes database for schema', () => {
  expect(mysql.location(mysql.profile.parse({ ...fields, schema: undefined, database: 'crm' }))).toEqual({ schema: 'crm' })
})

test.each([
  [{ database: 'other' }, 'database'],
  [{ server: undefined }, 'server'],
  [{ schema: undefined }, 'schema'],
  [{ ssl_disabled: true, ssl_mode: 'REQUIRED' }, 'ssl_disabled'],
  [{ collation: 'utf8mb4_bin; select 1' }, 'collation'],
])('refuses %o', (change, field) => {
  expect(mysql.profile.safeParse({ ...fields, ...change }).error?.issues.map((issue) => issue.path)).toEqual([[field]])
})
