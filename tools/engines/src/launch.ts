import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, open, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

import getPort from 'get-port'

import { makeCertificates } from './certificates.ts'
import { runCommand } from './commands.ts'
import { compose, dockerRuns } from './containers.ts'
import { installPrograms, Unavailable } from './programs.ts'
import type { Certificates, Instance, Recipe, StartOptions } from './recipe.ts'

export interface Running extends Instance {
  /** The server leads a process group of its own. */
  readonly pid?: number
  readonly service?: string
  readonly certificates?: Certificates
}

const patienceMs = 280_000

/** Starts a server that outlives this process. With `options`, it is never a container. */
export async function launch(name: string, recipe: Recipe, folder: string, options?: StartOptions): Promise<Running> {
  await rm(folder, { recursive: true, force: true })
  await mkdir(folder, { recursive: true })
  const running = await installPrograms(name, recipe.sources).then(
    (programs) => launchProgram(recipe, programs, folder, options ?? {}),
    async (error: unknown): Promise<Running> => {
      if (!(error instanceof Unavailable) || options || !recipe.container) throw error
      if (!(await dockerRuns())) throw new Unavailable(`${error.message}, no Docker engine runs`)
      await runCommand(compose('up', '--detach', recipe.container.service))
      return { folder, ...recipe.container }
    },
  )
  for (const deadline = Date.now() + patienceMs; !(await answers(recipe, running)); await sleep(200)) {
    if (Date.now() < deadline && (running.pid === undefined || signalGroup(running.pid, 0))) continue
    const log = await readFile(join(folder, 'server.log'), 'utf8').catch(() => '')
    await halt(running)
    throw new Error(`${name} did not start:\n${log.slice(-4000)}`)
  }
  return running
}

async function launchProgram(recipe: Recipe, programs: string, folder: string, options: StartOptions): Promise<Running> {
  const certificates = options.tls ? await makeCertificates(folder) : undefined
  const instance = { programs, folder, certificates, port: await getPort({ host: '127.0.0.1' }) }
  const { file, args, env, ...rest } = await recipe.prepare({ ...instance, args: options.args ?? [] })
  const log = await open(join(folder, 'server.log'), 'w')
  const child = spawn(file, args, {
    cwd: folder,
    ...rest,
    env: { ...process.env, ...env },
    detached: true,
    stdio: ['ignore', log.fd, log.fd],
  })
  await once(child, 'spawn').finally(() => log.close())
  child.unref()
  return { ...instance, pid: child.pid }
}

export function answers(recipe: Recipe, instance: Instance): Promise<boolean> {
  return (recipe.ready?.(instance) ?? recipe.sql(instance, 'select 1')).then(
    () => true,
    () => false,
  )
}

/** The data is thrown away, so nothing needs an orderly shutdown. SIGQUIT first, for servers whose children leave the group. */
export async function halt(running: Running): Promise<void> {
  if (running.service) await runCommand(compose('down', '--volumes', running.service))
  if (running.pid !== undefined && signalGroup(running.pid, 'SIGQUIT')) {
    await sleep(300)
    signalGroup(running.pid, 'SIGKILL')
  }
  await rm(running.folder, { recursive: true, force: true, maxRetries: 5 })
}

function signalGroup(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-pid, signal)
  } catch {
    return false
  }
}
