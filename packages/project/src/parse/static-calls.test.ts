import { expect, test } from 'vitest'

import { staticCalls } from './static-calls.ts'

test('literal calls are read without a render', () => {
  const code = `{{ config(tags=['a'], meta={'k': 1}) }} {# {{ ref('no') }} #} {{- ref("p", 'm', v=2) -}} {{ source('s', 't') }}`
  expect(staticCalls(code, new Map())).toEqual({
    refs: [{ name: 'm', package: 'p', version: 2 }],
    sources: [['s', 't']],
    configs: [{ tags: ['a'], meta: { k: 1 } }],
    macros: [],
  })
})

test.each([
  "{% if x %}{{ ref('a') }}{% endif %}",
  "{{ ref('a' ~ x) }}",
  "{{ source('a') }}",
  "{{ config(schema=var('x')) }}",
  '{{ config(schema=target.name) }}',
  '{{ config(**settings) }}',
  '{{ config(a=1) if false else (2) }}',
  `{{ config(post_hook="{{ ref('a') }}") }}`,
  '{# unclosed',
])('%s is left to the renderer', (code) => {
  expect(staticCalls(code, new Map())).toBeUndefined()
})
