import { existsSync } from 'node:fs'
import { chown, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

import { runCommand } from '../commands.ts'
import { inContainer } from '../containers.ts'
import { isRoot } from '../folders.ts'
import type { Instance, Recipe } from '../recipe.ts'

const user = 'dvt'
const password = 'test-pw-4821'

/** Postgres refuses to run as root. */
const nobody = 65534

function program(programs: string, name: string): string {
  const conda = join(programs, 'bin', name)
  return existsSync(conda) ? conda : join(programs, 'usr/lib/postgresql/15/bin', name)
}

function sql({ programs, port }: Instance, text: string, database: string = 'postgres'): Promise<string> {
  const format = ['-XqAt', '-F', '\t', '-P', 'null=NULL', '-v', 'ON_ERROR_STOP=1']
  const args = [...format, '-h', '127.0.0.1', '-p', String(port), '-U', user, '-d', database]
  const env = { PGPASSWORD: password, PGTZ: 'UTC', PGCLIENTENCODING: 'UTF8' }
  return runCommand(programs ? { file: program(programs, 'psql'), args, env } : inContainer('postgres', 'psql', args, env), text)
}

export const postgres: Recipe = {
  sources: [
    { kind: 'conda', packages: ['postgresql=18'] },
    { kind: 'debian', packages: ['postgresql-15', 'postgresql-client-15'] },
  ],
  container: { service: 'postgres', port: 25432 },
  async prepare({ programs, folder, port, args, certificates }) {
    const data = join(folder, 'data')
    const passwordFile = join(folder, 'password')
    await writeFile(passwordFile, password)
    if (isRoot) for (const path of certificates ? [folder, certificates.key] : [folder]) await chown(path, nobody, nobody)
    const as = { cwd: folder, ...(isRoot && { uid: nobody, gid: nobody }) }
    // A language's collation, and below a zone that is not UTC, so that any reliance on either shows.
    const locale = ['--encoding=UTF8', '--locale=C', '--locale-provider=icu', '--icu-locale=en-US']
    const account = ['-U', user, '--auth=scram-sha-256', `--pwfile=${passwordFile}`]
    await runCommand({ file: program(programs, 'initdb'), args: ['-D', data, '--no-sync', ...locale, ...account], ...as })
    const settings = [
      'listen_addresses=127.0.0.1',
      'unix_socket_directories=',
      'max_connections=300',
      'fsync=off',
      'max_wal_size=4GB',
      'timezone=Asia/Tokyo',
      ...(certificates ? ['ssl=on', `ssl_cert_file=${certificates.certificate}`, `ssl_key_file=${certificates.key}`] : []),
    ]
    const flags = settings.flatMap((setting) => ['-c', setting])
    return { file: program(programs, 'postgres'), args: ['-D', data, '-p', String(port), ...flags, ...args], ...as }
  },
  sql,
  createDatabase: (instance, name) => sql(instance, `create database ${name}`),
  dropDatabase: (instance, name) => sql(instance, `drop database if exists ${name} with (force)`),
  profile: ({ port }, dbname) => ({ type: 'postgres', host: '127.0.0.1', port, user, password, dbname, schema: 'public' }),
}
