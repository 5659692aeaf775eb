import { createRequire } from 'node:module'
import { Worker } from 'node:worker_threads'

import { engineError } from '@dvt/adapter-sdk'

import { type Reply, type Request, serve } from './worker.ts'

// Some compilers wrap named functions in a call to `__name`, which the text of `serve` then carries along.
const source = `const __name = (value) => value
const { parentPort, workerData } = require('node:worker_threads')
;(${serve.toString()})(parentPort, require(workerData), require('node:crypto'))`

/** The driver is synchronous. On a thread of its own, a long statement or a wait for a lock holds up no other model. */
export class Thread {
  readonly #worker: Worker
  readonly #waiting: { resolve(reply: Reply): void; reject(error: unknown): void }[] = []
  #stopped: unknown

  constructor() {
    const driver = createRequire(import.meta.url).resolve('@photostructure/sqlite')
    this.#worker = new Worker(source, { eval: true, workerData: driver, execArgv: [] })
    this.#worker.on('message', (reply: Reply) => {
      this.#waiting.shift()?.resolve(reply)
      if (this.#waiting.length === 0) this.#worker.unref()
    })
    this.#worker.on('error', (cause) => this.#stop(`SQLite stopped: ${cause.message}`, cause))
    this.#worker.on('exit', () => this.#stop('The connection has been closed.'))
  }

  send(request: Request): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#stopped) return reject(this.#stopped)
      this.#waiting.push({ resolve, reject })
      this.#worker.ref()
      this.#worker.postMessage(request)
    })
  }

  async close(): Promise<void> {
    if (!this.#stopped) await this.send({ kind: 'close' })
    this.#worker.ref()
    await this.#worker.terminate()
  }

  #stop(message: string, cause?: unknown): void {
    this.#stopped ??= engineError('connection-lost', message, { cause, fix: 'Run again.' })
    for (const { reject } of this.#waiting.splice(0)) reject(this.#stopped)
  }
}
