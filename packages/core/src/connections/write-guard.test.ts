import { expect, it } from 'vitest'

import { writingVerb } from './write-guard.ts'

it.each([
  ['/* {"app": "dvt"} */\n delete from t', 'DELETE'],
  ["select ';'; -- it's next\nDrop table t", 'DROP'],
  ["select replace(a, 'x', '; drop table t'), updated_at, \"; insert\" from t -- ; delete", undefined],
  ['select $$; drop table t$$', undefined],
])('finds in %j the write %s', (sql, verb) => {
  expect(writingVerb(sql)).toBe(verb)
})
