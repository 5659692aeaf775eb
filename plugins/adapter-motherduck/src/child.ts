import { spawn } from 'node:child_process'

import { engineError } from '@dvt/adapter-sdk'

import { childSource } from './child-source.ts'

/** What the child's DuckDB opens. */
export interface Opening {
  readonly path: string
  readonly options: Readonly<Record<string, string>>
  readonly token?: string
}

export interface ChildSession {
  call<Value>(method: 'open' | 'run' | 'stream' | 'fetch' | 'cancel', argument?: unknown): Promise<Value>
  close(): Promise<void>
}

interface Reply {
  readonly id: number
  readonly value?: unknown
  readonly error?: string
}

/** The children that are running, by what they opened. Sessions share one, and the last to close ends it. */
const children = new Map<string, () => ChildSession>()

/** MotherDuck refuses a DuckDB as new as dvt's own, and one process cannot load two. */
function startChild(token: string | undefined, forget: () => void): () => ChildSession {
  const child = spawn(process.execPath, ['-e', childSource, require.resolve('duckdb-for-motherduck')], {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    env: { ...process.env, ...(token !== undefined && { motherduck_token: token }) },
  })
  const pending = new Map<number, (reply?: Reply) => void>()
  let lastId = 0
  let sessions = 0
  child.on('message', (reply: Reply) => pending.get(reply.id)?.(reply))
  const ended = new Promise((resolve) => child.on('exit', resolve).on('error', resolve)).then(() => {
    if (sessions > 0) forget()
    for (const settle of pending.values()) settle()
  })

  const send = <Value>(session: number, method: string, argument?: unknown): Promise<Value> =>
    new Promise((resolve, reject) => {
      const id = ++lastId
      const settle = (reply?: Reply): void => {
        pending.delete(id)
        if (!reply) reject(engineError('connection-lost', 'The process that talks to MotherDuck has ended.'))
        else if (reply.error === undefined) resolve(reply.value as Value)
        else reject(new Error(token ? reply.error.replaceAll(token, '*****') : reply.error))
      }
      pending.set(id, settle)
      child.send({ id, session, method, argument }, (error) => error && settle())
    })

  return () => {
    const session = ++lastId
    sessions++
    return {
      call: (method, argument) => send(session, method, argument),
      async close() {
        await Promise.allSettled([send(session, 'close')])
        if (--sessions > 0 || !child.connected) return
        forget()
        child.disconnect()
        await ended
      },
    }
  }
}

export function childSession(opening: Opening): ChildSession {
  const key = JSON.stringify(opening)
  const open = children.get(key) ?? startChild(opening.token, () => children.delete(key))
  children.set(key, open)
  return open()
}
