import { readdirSync, readFileSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'

import spark from '@dvt/adapter-spark'
import { describeConformance, fixtureStatements } from '@dvt/adapter-tests'
import { testServer } from '@dvt/test-engines'
import { expect, it } from 'vitest'

import adapter from './index.ts'
import { startStandIn } from './testing/stand-in.ts'

const server = await testServer('spark')

async function openSpark() {
  const database = await server.createDatabase()
  const context = { name: 'spark', projectDir: '.', access: 'write', duckdb: async () => null } as const
  return { database, session: await spark.connect(spark.profile.parse(database.profile), context) }
}

it.skipIf(server.missing)(server.title("Spark's parser reads the fixtures, apart from what only Databricks has"), async () => {
  const { database, session } = await openSpark()
  const folder = new URL('fixtures/', import.meta.url)
  const statements = readdirSync(folder).flatMap((name) => fixtureStatements(readFileSync(new URL(name, folder), 'utf8')))
  const own = /^(?:PUT|REMOVE|COPY|grant|revoke)|materialized view|replace on/
  const unparsed: string[] = []
  for (const sql of ['select (1', ...statements.filter((statement) => !own.test(statement))]) {
    const outcome = await session.query(`EXPLAIN ${sql}`).then(() => '', String)
    if (/PARSE_|SYNTAX/.test(outcome)) unparsed.push(sql)
  }
  await session.close()
  await database.drop()
  expect(unparsed).toEqual(['select (1'])
})

const outOfRange = ['hugeint_39_digits', 'date_bc', 'date_infinity', 'timestamp_bc', 'timestamp_infinity', 'timestamp_ns']

describeConformance(adapter, {
  missing: server.missing,
  /** Spark runs each statement, with Parquet in place of Delta and an INSERT in place of COPY INTO. */
  async open(folder) {
    const [{ database, session }, front] = await Promise.all([openSpark(), startStandIn()])
    front.on(/./, async (sql) => {
      const [, table, values, path = ''] = /^COPY INTO (\S+) FROM \((.*) FROM '(.*)'\)/s.exec(sql) ?? []
      const local = join(folder, basename(path))
      try {
        if (table) {
          await mkdir(local)
          for (const [name, bytes] of front.volume) await writeFile(join(local, basename(name)), bytes)
          await session.query(`INSERT INTO ${table} ${values} FROM parquet.\`file://${local}\``)
        }
        const { columns, rows } = await session.query(
          table ? `SELECT count(*) AS num_affected_rows FROM ${table}` : sql.replace(' using delta', ' using parquet'),
        )
        return { columns: Object.fromEntries(columns.map(({ name, nativeType }) => [name, nativeType])), pages: [rows] }
      } catch (error) {
        return { error: (error as Error).message }
      }
    })
    const close = async () => void (await Promise.all([front.close(), session.close().then(() => database.drop())]))
    return { profile: { ...front.profile, database: 'spark_catalog', schema: database.name }, close }
  },
  refuses: Object.fromEntries(outOfRange.map((name) => [`types/${name}`, 'DVT031'])),
  cannotRun: {
    ...Object.fromEntries(
      ['publishing', 'incremental', 'native', 'names'].map((id) => [id, 'Spark has neither Delta nor Unity Catalog here']),
    ),
    cancellation: 'the front gathers each result from Spark first',
  },
  wrongCredentials: { token: "made/up'pw-7731" },
  unreachable: (port) => ({ host: '127.0.0.1', port }),
})
