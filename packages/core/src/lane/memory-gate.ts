import { isOutOfMemory } from '../compute/failures.ts'

/** Nodes share DuckDB's memory. One that runs out while others are using it gets a second try, with none beside it. */
export class MemoryGate {
  readonly #running = new Set<Promise<unknown>>()
  #alone: Promise<unknown> = Promise.resolve()
  #started = 0

  async run<T>(work: () => Promise<T>, onRerun: (error: unknown) => void): Promise<T> {
    for (let turn: Promise<unknown> | undefined; turn !== this.#alone;) await (turn = this.#alone)
    const position = ++this.#started
    const joinedOthers = this.#running.size > 0
    const running = work()
    this.#running.add(running)
    try {
      return await running.finally(() => this.#running.delete(running))
    } catch (error) {
      if (!isOutOfMemory(error) || !(joinedOthers || this.#started > position)) throw error
      onRerun(error)
      const rerun = this.#alone.then(() => Promise.allSettled(this.#running)).then(work)
      this.#alone = Promise.allSettled([rerun])
      return rerun
    }
  }
}
