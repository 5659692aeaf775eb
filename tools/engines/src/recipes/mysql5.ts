import { join } from 'node:path'

import { runCommand } from '../commands.ts'
import type { Recipe } from '../recipe.ts'
import { dataOptions, mysqlAccess, serverOptions } from './mysql-family.ts'

export const mysql5: Recipe = {
  sources: [{ kind: 'conda', packages: ['mysql=5.7'] }],
  async prepare(launch) {
    const file = join(launch.programs, 'bin/mysqld')
    const base = [`--basedir=${launch.programs}`, `--lc-messages-dir=${join(launch.programs, 'share/mysql')}`]
    await runCommand({ file, args: [...dataOptions(launch), ...base, '--initialize-insecure'] })
    return { file, args: [...(await serverOptions(launch)), ...base] }
  },
  ...mysqlAccess('mysql5', ({ programs = '' }, args, env) => ({ file: join(programs, 'bin/mysql'), args, env })),
}
