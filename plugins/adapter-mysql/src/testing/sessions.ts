import { mysqlAdapter } from '@dvt/adapter-kit'
import type { Connection } from '@dvt/adapter-sdk'
import { type Profile, type TestDatabase, type TestServer, testServer } from '@dvt/test-engines'
import { afterAll, beforeAll, onTestFinished } from 'vitest'

/** The family's code is shared, so its tests run here, once on each server. */
export const family = await Promise.all(
  (['mysql', 'mariadb', 'mysql5'] as const).map(async (type) => ({
    type,
    adapter: mysqlAdapter(type, () => import('mysql2')),
    server: await testServer(type),
  })),
)

export function databaseOn(server: TestServer): () => TestDatabase {
  let database: TestDatabase
  beforeAll(async () => {
    database = await server.createDatabase()
  })
  afterAll(() => database.drop())
  return () => database
}

/** A session that is closed when the test ends. */
export async function connect(profile: Profile, fields: object = {}, access: 'read' | 'write' = 'write') {
  const { adapter } = family.find(({ type }) => type === profile.type)!
  const connection = await adapter.connect(adapter.profile.parse({ ...profile, ...fields }), {
    name: 'shop',
    projectDir: process.cwd(),
    access,
    duckdb: () => Promise.reject(new Error('not lent')),
  })
  onTestFinished(() => connection.close())
  return connection
}

export function csvChunks(connection: Connection, sql: string): AsyncIterable<Uint8Array> {
  const result = connection.read({ sql, columns: [] })
  if (result.kind !== 'csv') throw new Error(`read gave ${result.kind}`)
  return result.chunks
}

export async function readCsv(connection: Connection, sql: string): Promise<string> {
  const chunks = []
  for await (const chunk of csvChunks(connection, sql)) chunks.push(chunk)
  return Buffer.concat(chunks).toString()
}
