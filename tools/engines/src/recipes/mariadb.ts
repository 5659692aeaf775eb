import { join } from 'node:path'

import { runCommand } from '../commands.ts'
import type { Recipe } from '../recipe.ts'
import { dataOptions, mysqlAccess, serverOptions } from './mysql-family.ts'

const libraries = [
  'liburing2',
  'libaio1',
  'libpmem1',
  'libndctl6',
  'libdaxctl1',
  'libnuma1',
  'libkmod2',
  'libedit2',
  'libncurses6',
]

/** The packages are unpacked and not installed, so the loader has to be told where their libraries are. */
function environment(programs: string): Record<string, string> {
  const triplet = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu`
  return { LD_LIBRARY_PATH: ['usr/lib', 'lib'].map((folder) => join(programs, folder, triplet)).join(':') }
}

export const mariadb: Recipe = {
  sources: [{ kind: 'debian', packages: ['mariadb-server-core', 'mariadb-server', 'mariadb-client-core', ...libraries] }],
  async prepare(launch) {
    const env = environment(launch.programs)
    const base = `--basedir=${join(launch.programs, 'usr')}`
    // The installer would hand files to `--user`, and root owns them already.
    const install = [...dataOptions(launch).filter((option) => !option.startsWith('--user')), base, '--skip-test-db', '--force']
    await runCommand({ file: join(launch.programs, 'usr/bin/mariadb-install-db'), args: install, env })
    return { file: join(launch.programs, 'usr/sbin/mariadbd'), args: [...(await serverOptions(launch)), base], env }
  },
  ...mysqlAccess('mariadb', ({ programs = '' }, args, env) => ({
    file: join(programs, 'usr/bin/mariadb'),
    args,
    env: { ...env, ...environment(programs) },
  })),
}
