import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

import { expect, it, onTestFinished, vi } from 'vitest'

import { overLocalFile } from './testing/stand-in.ts'

it.each(["error('late')", "cast('x' || i as bigint)"])('fails a read that meets %s after its first rows', async (fault) => {
  const projectDir = await mkdtemp(join(tmpdir(), 'dvt-motherduck-'))
  const context = { name: 'md', projectDir, access: 'write', duckdb: vi.fn<() => Promise<unknown>>() } as const
  const connection = await overLocalFile.connect(overLocalFile.profile.parse({ path: 'md:analytics' }), context)
  onTestFinished(async () => {
    await connection.close()
    await rm(projectDir, { recursive: true })
  })
  const result = connection.read({
    sql: `select case when i < 300000 then i else ${fault} end from range(400000) t(i)`,
    columns: [],
  })
  let rows = 0
  const drain = async () => {
    for await (const batch of result.kind === 'rows' ? result.batches : []) rows += batch.length
  }
  await expect(drain()).rejects.toMatchObject({ code: 'DVT401' })
  expect(rows).toBeGreaterThan(0)
  expect((await connection.query('select 1')).rows).toEqual([['1']])
})
