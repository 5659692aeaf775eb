import { expect, it } from 'vitest'

import { Redactor } from './redactor.ts'

function knowing(...secrets: string[]) {
  const redactor = new Redactor()
  for (const secret of secrets) redactor.add(secret)
  return redactor
}

it.each([
  ["made/up'pw \\x", 'plain'],
  ["made%2Fup'pw%20%5Cx", 'as a URL component'],
  ['made%2Fup%27pw%20%5Cx', 'strictly URL-encoded'],
  ['made/up%27pw%20%5cx', "by Python's quote"],
  ['made%2Fup%27pw+%5Cx', 'form-encoded'],
  ["made/up''pw \\x", 'with SQL quotes doubled'],
  ["made/up\\'pw \\\\x", 'with backslash escapes'],
  ["made/up'pw \\\\x", 'in JSON'],
])('masks %s (%s)', (spelling) => {
  expect(knowing("made/up'pw \\x").text(`<${spelling}>`)).toBe('<*****>')
})

it('masks the longer of two secrets whole', () => {
  expect(knowing('open sesame', 'open sesame street').text('open sesame street')).toBe('*****')
})

it('masks a short secret only as a word, and leaves the names in an artifact', () => {
  const artifact = { unique_id: 'test.shop.a', test: 1, message: 'the latest login, me:test@db' }
  const masked = JSON.parse(knowing('test').json(JSON.stringify(artifact)))
  expect(masked).toEqual({ ...artifact, message: 'the latest login, me:*****@db' })
})

it('masks a secret that is no plain word even in a field that names something', () => {
  expect(knowing('hunter2').data({ vars: { path: 's3://me:hunter2@bucket' } })).toEqual({
    vars: { path: 's3://me:*****@bucket' },
  })
})

it('knows the DBT_ENV_SECRET variables from the start', () => {
  expect(new Redactor({ DBT_ENV_SECRET_TOKEN: 'tok-123456', USER: 'me' }).text('me tok-123456')).toBe('me *****')
})
