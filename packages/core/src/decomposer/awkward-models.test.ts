import { duckdbColumn, duckdbDialect } from '@dvt/adapter-kit'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

import fixture from './fixtures/awkward-models.json' with { type: 'json' }
import { createDecomposer } from './index.ts'
import { openReference, type Reference, sorted } from './testing/reference.ts'

const values = {
  o: `i, if(i % 17 = 0, null, i * 7 % 60), i * 13 % 101, ['paid', 'open', 'void', null][i % 4 + 1], current_date - (i % 70)::int, i * 3 % 97,
    {'x': i % 10, 'y': i}, 'pad' from range(1, 301) t(i)`,
  c: `i, ['EU', 'US', null][i % 3 + 1], i % 4, 'name ' || i, 'pad' from range(5, 56) t(i)`,
  p: `i % 60, i // 3, i * 31 % 100, 'pad' from range(240) t(i)`,
}
const tables = ['o', 'c', 'p'] as const
const decomposer = createDecomposer()
let reference: Reference

beforeAll(async () => {
  reference = await openReference()
  await reference.run('create schema whole')
  for (const table of tables) {
    await reference.run(
      `create table whole.${table} (${fixture.tables[table]}); insert into whole.${table} select ${values[table]}`,
    )
  }
})

afterAll(async () => {
  reference.close()
  await decomposer.close()
})

describe('awkward models', () => {
  it.each(fixture.models)(
    '$name asks for just the rows it needs, and gives the same answer from them',
    async ({ sql, best_filters: best }) => {
      const inputs = []
      for (const table of tables) {
        const described = await reference.rows(`select column_name, column_type from (describe whole.${table})`)
        inputs.push({
          schema: 'main',
          table,
          dialect: duckdbDialect,
          columns: described.map(([name, type]) => duckdbColumn(name!, type!)),
        })
        await reference.run(`create or replace table ${table} as from whole.${table}`)
      }
      const expected = await reference.rows(sql)

      const decomposition = await decomposer.decompose({ sql, inputs })

      for (const [i, table] of tables.entries()) {
        const { columns, where = 'true', limit } = decomposition.inputs[i]!
        const list = inputs[i]!.columns.map((column) =>
          columns.includes(column) ? column.name : `null::${column.nativeType} as ${column.name}`,
        )
        const kept = limit === 0 ? 'false' : where
        await reference.run(`create or replace table ${table} as select ${list.join()} from whole.${table} where ${kept}`)
        const read = new RegExp(`\\b(?:from|join|unpivot) (?:main.)?${table}\\b`).test(sql)
        const ideal = (best as Record<string, string | undefined>)[table] ?? String(read)
        const rowsWhere = (condition: string) => reference.rows(`select rowid from whole.${table} where ${condition}`)
        expect(await rowsWhere(kept), `${table}: ${kept}`).toEqual(await rowsWhere(ideal))
      }
      expect(sorted(await reference.rows(sql))).toEqual(sorted(expected))
    },
  )
})
