import { readFileSync } from 'node:fs'

import { fixtureStatements } from '@dvt/adapter-tests'
import { testPrograms } from '@dvt/test-engines'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

import { dialect } from './dialect.ts'
import { startZetaSql, type ZetaSql } from './testing/zetasql.ts'

const programs = await testPrograms('zetasql', { kind: 'npm', packages: ['@fivetrandevelopers/zetasql@1.13.0'] })
const fixture = (name: string) => fixtureStatements(readFileSync(new URL(`fixtures/${name}.sql`, import.meta.url), 'utf8'))

async function faults(statements: string[], check: ZetaSql['parse']) {
  const errors = await Promise.all(statements.map(check))
  return errors.flatMap((error, index) => (error ? [`${statements[index]}\n${error}`] : []))
}

describe.skipIf(programs.missing)(programs.title('ZetaSQL'), () => {
  let zeta: ZetaSql
  beforeAll(async () => void (zeta = await startZetaSql(programs.folder())))
  afterAll(() => zeta.close())

  it('rejects what is wrong', async () => {
    expect(await zeta.parse("select 'it''s")).toBeDefined()
    expect(await zeta.analyze('select id + note from `acme-data`.marts.orders')).toContain('No matching signature')
  })

  it('parses every fixture', async () => {
    expect(await faults([...fixture('statements'), ...fixture('load_job')], zeta.parse)).toEqual([])
  })

  it('finds the names and types right in every query, INSERT, MERGE and CREATE TABLE', async () => {
    const statements = fixture('statements').filter((sql) => /^(?:select|insert|merge|create (?:or replace )?table)/i.test(sql))
    // Two samples ask for what cannot be: adding a column that the table has, and an integer as a timestamp.
    expect(await faults(statements, zeta.analyze)).toEqual([
      expect.stringContaining('duplicate name: note'),
      expect.stringContaining('Invalid cast from INT64 to TIMESTAMP'),
    ])
  })

  it('reads its literals', async () => {
    const literals = [
      dialect.literal("a'\\\n`\0", { kind: 'text' }),
      dialect.literal('0.000000000000000001', { kind: 'decimal', precision: 38, scale: 18 }),
      dialect.literal('-9223372036854775808', { kind: 'integer', bits: 64, signed: true }),
      dialect.literal('2031-03-04 10:00:00.5+00', { kind: 'timestamptz' }),
      dialect.literal('2031-03-04 10:00:00.5', { kind: 'timestamp' }),
      dialect.literal('-inf', { kind: 'float', bits: 64 }),
      dialect.literal('00FF', { kind: 'bytes' }),
    ]
    expect(await zeta.analyze(`select ${literals.join(', ')}`)).toBeUndefined()
  })
})
