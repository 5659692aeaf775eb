import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

import { serversFolder } from './folders.ts'
import { answers, halt, launch, type Running } from './launch.ts'
import { whileLocked } from './locks.ts'
import { type ServerName, recipes } from './recipes/index.ts'

interface ServerRecord extends Running {
  /** The test run that started it, and stops it. Absent if it was started by hand. */
  readonly run?: string
}

async function recorded(name: ServerName): Promise<ServerRecord | undefined> {
  const file = join(serversFolder, name, 'server.json')
  return existsSync(file) ? (JSON.parse(await readFile(file, 'utf8')) as ServerRecord) : undefined
}

/** The one server of this kind that all tests share, started if it is not running. */
export function sharedServer(name: ServerName): Promise<Running> {
  const folder = join(serversFolder, name)
  return whileLocked(folder, async () => {
    const known = await recorded(name)
    if (known && (await answers(recipes[name], known))) return known
    const record: ServerRecord = { ...(await launch(name, recipes[name], folder)), run: process.env.DVT_TEST_RUN }
    await writeFile(join(folder, 'server.json'), JSON.stringify(record))
    return record
  })
}

/** With `run`, only a server that this test run started. Resolves to whether one was stopped. */
export async function stopSharedServer(name: ServerName, run?: string): Promise<boolean> {
  const known = await recorded(name)
  if (!known || (run !== undefined && known.run !== run)) return false
  // After a restart of the machine, the recorded process id may be someone else's.
  await halt((await answers(recipes[name], known)) ? known : { ...known, pid: undefined })
  return true
}
