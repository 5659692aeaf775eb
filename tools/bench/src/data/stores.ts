import { rmSync } from 'node:fs'
import { join } from 'node:path'

import { type ServerName, type TestDatabase, testPrograms, testServer } from '@dvt/test-engines'

import type { Bench } from '../bench.ts'
import { shell, word } from '../shell.ts'
import { duckdb } from './duckdb.ts'
import { checksumSql, columnList, requireRows, type Table } from './tables.ts'

/** An empty database, worked on through its engine's own client. */
export interface Store {
  readonly profile: object
  readonly schema: string
  sql(text: string): Promise<unknown>
  /** Creates `name`, and fills it by the engine's own bulk load. */
  load(table: Table, name: string): Promise<unknown>
  /** Rejects unless `name` holds the table's rows. dvt has no part in reading them. */
  check(table: Table, name: string): Promise<void>
}

export interface ClientStore extends Store {
  /** The shell command that runs `sql` and prints its rows. */
  command(sql: string): string
}

export function csvOf(bench: Bench, table: Table, nullText: string = ''): Promise<string> {
  return bench.once(`${table.name}.csv ${nullText}`, async () => {
    const file = bench.path(`${table.name}.csv`)
    const flags = Object.entries(table.columns).map(([name, type]) => (type === 'boolean' ? `${name}::integer` : name))
    await duckdb(`copy (select ${flags.join(', ')} from (${table.select})) to '${file}' (header false, nullstr '${nullText}')`)
    return file
  })
}

function clientStore(bench: Bench, store: Pick<ClientStore, 'profile' | 'schema' | 'command' | 'load'>): ClientStore {
  return {
    ...store,
    sql: (text) => shell(store.command(text)),
    async check(table, name) {
      const file = bench.path('dump.tsv')
      await shell(`${store.command(`select * from ${name}`)} > ${word(file)}`)
      const read = `read_csv('${file}', header = false, delim = '\t', quote = '', nullstr = ['NULL', ''], all_varchar = true)`
      await requireRows(table, duckdb(checksumSql(table, read)))
      rmSync(file)
    },
  }
}

async function database(bench: Bench, name: ServerName): Promise<TestDatabase & { readonly bin: string }> {
  const server = await testServer(name)
  const made = await server.createDatabase()
  bench.onClose(() => made.drop())
  return { ...made, bin: join(server.running().programs ?? '/usr', 'bin') }
}

export async function postgresStore(bench: Bench): Promise<ClientStore> {
  const { profile, bin, name: dbname } = await database(bench, 'postgres')
  const [port, user, password] = [profile.port, profile.user, profile.password].map((value) => word(String(value)))
  const psql = `PGPASSWORD=${password} ${word(join(bin, 'psql'))} -XqAt -F '\t' -v ON_ERROR_STOP=1 -h 127.0.0.1 -p ${port} -U ${user} ${dbname}`
  const command = (sql: string): string => `${psql} -c ${word(sql)}`
  return clientStore(bench, {
    profile,
    schema: 'public',
    command,
    load: async (table, name) =>
      shell(
        `${command(`create table ${name} (${columnList(table)})`)} -c ${word(`\\copy ${name} from '${await csvOf(bench, table)}' csv`)}`,
      ),
  })
}

export async function mysqlStore(bench: Bench): Promise<ClientStore> {
  const { profile, bin, name: schema } = await database(bench, 'mysql')
  const [port, user, password] = [profile.port, profile.username, profile.password].map((value) => word(String(value)))
  const options =
    '--no-defaults --quick --batch --raw -N --local-infile=1 --ssl-mode=DISABLED --get-server-public-key --default-character-set=utf8mb4'
  const command = (sql: string): string =>
    `MYSQL_PWD=${password} ${word(join(bin, 'mysql'))} ${options} -h 127.0.0.1 -P ${port} -u ${user} ${schema} -e ${word(sql)}`
  return clientStore(bench, {
    profile,
    schema,
    command,
    async load(table, name) {
      const format = `character set utf8mb4 fields terminated by ',' optionally enclosed by '"' escaped by ''`
      const create = `create table ${name} (${columnList(table).replaceAll('timestamp', 'datetime(6)')})`
      return shell(
        command(`${create}; load data local infile '${await csvOf(bench, table, 'NULL')}' into table ${name} ${format}`),
      )
    },
  })
}

export async function sqliteStore(bench: Bench): Promise<ClientStore & { readonly file: string }> {
  const programs = await testPrograms('sqlite-shell', { kind: 'conda', packages: ['sqlite'] })
  const file = bench.path('store.db')
  const command = (sql: string): string =>
    `${word(join(programs.folder(), 'bin/sqlite3'))} -bail -list -separator '\t' ${word(file)} ${word(sql)}`
  const store = clientStore(bench, {
    profile: { type: 'sqlite', schema: 'main', schemas_and_paths: { main: file } },
    schema: 'main',
    command,
    load: async (table, name) =>
      shell(
        `${command(`create table ${name} (${columnList(table)})`)} ${word(`.import --csv ${await csvOf(bench, table)} ${name}`)}`,
      ),
  })
  return { ...store, file }
}

export function duckdbStore(bench: Bench): Store & { readonly file: string } {
  const file = bench.path('store.duckdb')
  return {
    file,
    profile: { type: 'duckdb', path: file },
    schema: 'main',
    sql: (text) => duckdb(text, file),
    load: (table, name) => duckdb(`create table ${name} as ${table.select}`, file),
    check: (table, name) => requireRows(table, duckdb(checksumSql(table, name), file)),
  }
}
