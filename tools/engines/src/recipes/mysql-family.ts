import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'

import { type Command, runCommand } from '../commands.ts'
import { isRoot } from '../folders.ts'
import type { Instance, Launch, Recipe } from '../recipe.ts'

const user = 'dvt'
const password = 'test-pw-4821'

/** The options that both the first start and later ones take. */
export function dataOptions({ folder }: Launch): readonly string[] {
  return [
    '--no-defaults',
    `--datadir=${join(folder, 'data')}`,
    '--innodb-flush-log-at-trx-commit=0',
    ...(isRoot ? ['--user=root'] : []),
  ]
}

/** The server's zone is not UTC, so that any reliance on it shows. */
export async function serverOptions(launch: Launch): Promise<readonly string[]> {
  const { folder, port, certificates } = launch
  const account = join(folder, 'account.sql')
  await writeFile(
    account,
    `create user '${user}'@'%' identified by '${password}';\ngrant all on *.* to '${user}'@'%' with grant option;\n`,
  )
  return [
    ...dataOptions(launch),
    '--bind-address=127.0.0.1',
    `--port=${port}`,
    `--socket=${join(folder, 'socket')}`,
    `--init-file=${account}`,
    '--skip-name-resolve',
    '--local-infile=1',
    '--max-connections=300',
    '--innodb-buffer-pool-size=1G',
    '--default-time-zone=+09:00',
    ...(certificates
      ? [`--ssl-ca=${certificates.authority}`, `--ssl-cert=${certificates.certificate}`, `--ssl-key=${certificates.key}`]
      : []),
    ...launch.args,
  ]
}

type Client = (instance: Instance, args: readonly string[], env: Readonly<Record<string, string>>) => Command

/** The parts of a recipe that every server speaking MySQL's protocol shares. */
export function mysqlAccess(type: string, client: Client): Pick<Recipe, 'sql' | 'createDatabase' | 'dropDatabase' | 'profile'> {
  function sql(instance: Instance, text: string, database?: string): Promise<string> {
    const format = [
      '--batch',
      '--raw',
      '--skip-column-names',
      '--default-character-set=utf8mb4',
      "--init-command=set time_zone='+00:00'",
    ]
    const address = ['-h', '127.0.0.1', '-P', String(instance.port), '-u', user, ...(database ? [database] : [])]
    return runCommand(
      client(instance, ['--no-defaults', '--local-infile=1', ...format, ...address], { MYSQL_PWD: password }),
      text,
    )
  }
  return {
    sql,
    createDatabase: (instance, name) => sql(instance, `create database ${name}`),
    dropDatabase: (instance, name) => sql(instance, `drop database if exists ${name}`),
    profile: ({ port }, schema) => ({ type, server: '127.0.0.1', port, username: user, password, schema }),
  }
}
