import postgres from '../index.ts'

/** Connects with a test database's profile, some of its fields changed. */
export function open(output: Readonly<Record<string, unknown>>, fields: object = {}, access: 'read' | 'write' = 'write') {
  const profile = postgres.profile.parse({ ...output, database: output['dbname'], ...fields })
  return postgres.connect(profile, { name: 'pg', projectDir: '/', access, duckdb: () => Promise.reject(new Error('not lent')) })
}

export async function answer(output: Readonly<Record<string, unknown>>, fields: object, sql: string, access?: 'read' | 'write') {
  const session = await open(output, fields, access)
  return (await session.query(sql).finally(() => session.close())).rows[0]
}
