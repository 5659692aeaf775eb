// Makes the example project's two source files, then plans it, builds it and shows the result.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

import { DuckDBInstance } from '@duckdb/node-api'
import { DatabaseSync } from '@photostructure/sqlite'

const root = fileURLToPath(new URL('../..', import.meta.url))
const project = process.argv[2] ?? join(root, 'examples/bookshop')
const script = (name) => readFileSync(join(project, 'setup', `${name}.sql`), 'utf8')

rmSync(join(project, 'data'), { recursive: true, force: true })
mkdirSync(join(project, 'data'))

const till = new DatabaseSync(join(project, 'data/till.db'))
till.exec(script('till'))
till.close()

const crm = await DuckDBInstance.create(join(project, 'data/crm.duckdb'), { autoinstall_known_extensions: 'false' })
const connection = await crm.connect()
await connection.run(script('crm'))
connection.closeSync()
crm.closeSync()

for (const command of ['plan --select member_orders', 'build', 'show --select best_sellers', 'docs generate']) {
  console.log(`\n$ dvt ${command}`)
  const args = [join(root, 'dist/dvt.cjs'), ...command.split(' '), '--profiles-dir', '.']
  const { status } = spawnSync(process.execPath, args, { cwd: project, stdio: 'inherit' })
  if (status !== 0) process.exit(status ?? 1)
}
console.log(`\nThe project is in ${project}.`)
