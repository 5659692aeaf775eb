import { fileURLToPath } from 'node:url'

import type { Instance, Recipe } from '../recipe.ts'

const account = { user: 'dvt', password: 'test-pw-4821' }

async function sql({ port }: Instance, text: string, database = 'default'): Promise<string> {
  const parameters = new URLSearchParams({ ...account, database, format_tsv_null_representation: 'NULL' })
  const response = await fetch(`http://127.0.0.1:${port}/?${parameters.toString()}`, { method: 'POST', body: text })
  const body = await response.text()
  if (!response.ok) throw new Error(body)
  return body
}

/** ClickHouse's own engine, as its makers embed it, behind an HTTP front. Debian's server is too old to read Parquet. */
export const clickhouse: Recipe = {
  sources: [{ kind: 'npm', packages: ['chdb@3.4.0'] }],
  container: { service: 'clickhouse', port: 28123 },
  heavy: true,
  prepare: ({ programs, folder, port }) =>
    Promise.resolve({
      file: process.execPath,
      args: [fileURLToPath(new URL('clickhouse-front.mjs', import.meta.url)), programs, folder, String(port)],
      // A zone other than UTC, so that any dependence on the server's zone shows.
      env: { FRONT_ACCOUNT: `${account.user}:${account.password}`, TZ: 'Asia/Tokyo', UV_THREADPOOL_SIZE: '32' },
    }),
  sql,
  createDatabase: (instance, name) => sql(instance, `create database ${name}`),
  dropDatabase: (instance, name) => sql(instance, `drop database if exists ${name} sync`),
  profile: ({ port }, schema) => ({ type: 'clickhouse', host: '127.0.0.1', port, ...account, schema }),
}
