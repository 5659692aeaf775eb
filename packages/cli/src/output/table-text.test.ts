import { expect, it } from 'vitest'

import { tableJson, tableText } from './table-text.ts'

const table = {
  columns: [
    { name: 'name', kind: 'text' },
    { name: 'n', kind: 'float' },
  ],
  rows: [
    ['東京', '12345678901234567.89'],
    ['\u001b[2J\n', 'nan'],
    ['007', null],
  ],
}

it('aligns wide characters, and shows control characters without obeying them', () => {
  expect(tableText(table).split('\n')).toEqual([
    '| name      |                    n |',
    '| --------- | -------------------- |',
    '| 東京      | 12345678901234567.89 |',
    '| \\x1b[2J\\n |                  nan |',
    '| 007       |                 NULL |',
  ])
})

it('writes valid JSON with every digit', () => {
  const json = tableJson('cities', table)
  expect(json).toContain('"n": 12345678901234567.89')
  expect(JSON.parse(json).show.slice(1)).toEqual([
    { name: '\u001b[2J\n', n: 'nan' },
    { name: '007', n: null },
  ])
})
