import { existsSync, readdirSync } from 'node:fs'

import { afterAll, expect, it } from 'vitest'

import { copyProject, duckdb } from './index.ts'

const project = copyProject('interrupted-files', {
  house: { type: 'duckdb', path: 'house.duckdb' },
  lake: { type: 'file', path: 'data' },
})
afterAll(() => project.remove())

const run = (selection: string, version: number, env = {}) =>
  project.dvt(`run -s ${selection} --vars {"version":${version}}`, env)

async function kill(model: string, version: number, step: string) {
  const { code, output } = await run(model, version, { NODE_OPTIONS: '--require ./kill-at-file.cjs', KILL_AT: step })
  expect(code, `${step}\n${output}`).toBeNull()
}

/** Both tables, as a model downstream reads them, hold each row of this version once and nothing else. */
async function expectWholly(version: number, selection = 'seen') {
  const { code, output } = await run(selection, version)
  expect(code, output).toBe(0)
  const tally = 'select kind, version, count(*), count(distinct id) from seen group by all order by all'
  expect((await duckdb(project.path('house.duckdb'), tally)).map(String)).toEqual([
    `delta,${version},300,300`,
    `folder,${version},300,300`,
  ])
}

it('leaves a Delta table and a folder wholly old or wholly new when dvt is killed, and a rerun converges', async () => {
  await expectWholly(1, '+seen')

  // Published, and not yet tidied.
  await kill('in_delta', 2, 'after link .*/_delta_log/\\d+.json')
  await kill('in_folder', 2, 'after rename .*/in_folder$')
  await expectWholly(2)

  // Some of the data files are written.
  await kill('in_delta', 3, 'after \\w+ .*/in_delta/part=1/')
  await kill('in_folder', 3, 'before link .*dvt-next/part=1/')
  await expectWholly(2)

  // All but the last step. The folder is between its two renames, where only dvt finds the old rows.
  await kill('in_delta', 3, 'before link .*/_delta_log/\\d+.json')
  await kill('in_folder', 3, 'before rename .*/in_folder$')
  expect(existsSync(project.path('data/in_folder'))).toBe(false)
  await expectWholly(2)

  await expectWholly(3, '+seen')
  expect(readdirSync(project.path('data')).toSorted()).toEqual(['in_delta', 'in_folder'])
}, 600_000)
