import { expect, it } from 'vitest'

import { templateLine } from './source-line.ts'

// The fault is at the `@`.
it.each([
  ['after a config over several lines', '{{\n  config()\n}}\nselect\n  bad', '\nselect\n  @bad', 4],
  ['on a line that holds a tag', "select 1\nfrom {{ ref('a') }} wher x", 'select 1\nfrom "s"."a" @wher x', 1],
  ['below ephemeral models that repeat the line', 'select\n  id\nfrom x', 'with e as (select\n  id\n) select\n  @id\nfrom x', 1],
  ['on the first of two like lines', 'select\n  id\nunion select\n  id', 'select\n  @id\nunion select\n  id', 1],
  ['in a loop', 'select\n{% for c in cs %}\n  sum({{ c }}),\n{% endfor %}', 'select\n\n  sum(a),\n\n  @sum(b),\n', 2],
  ['nowhere, if a macro wrote the line', '{{ pivot() }}', 'case\n  @when', undefined],
])('finds a fault %s', (_, template, marked, expected) => {
  expect(templateLine(template, marked.replace('@', ''), marked.indexOf('@'))).toBe(expected)
})
