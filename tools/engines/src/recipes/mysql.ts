import { join } from 'node:path'

import { runCommand } from '../commands.ts'
import { inContainer } from '../containers.ts'
import type { Recipe } from '../recipe.ts'
import { dataOptions, mysqlAccess, serverOptions } from './mysql-family.ts'

export const mysql: Recipe = {
  sources: [{ kind: 'conda', packages: ['mysql-server=9', 'mysql-client=9'] }],
  container: { service: 'mysql', port: 23306 },
  async prepare(launch) {
    const file = join(launch.programs, 'bin/mysqld')
    await runCommand({ file, args: [...dataOptions(launch), '--initialize-insecure'] })
    return { file, args: [...(await serverOptions(launch)), '--mysqlx=OFF', '--skip-log-bin', '--innodb-redo-log-capacity=512M'] }
  },
  ...mysqlAccess('mysql', ({ programs }, args, env) =>
    programs ? { file: join(programs, 'bin/mysql'), args, env } : inContainer('mysql', 'mysql', args, env),
  ),
}
