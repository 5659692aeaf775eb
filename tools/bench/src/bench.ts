import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** One run of the suite: its settings, its scratch folder, and the data that benchmarks share. */
export class Bench {
  readonly runs: number
  readonly #scale: number
  readonly #folder = mkdtempSync(join(tmpdir(), 'dvt-bench-'))
  readonly #made = new Map<string, Promise<unknown>>()
  readonly #cleanUps: (() => Promise<unknown>)[] = []
  #paths = 0

  constructor(runs: number, scale: number) {
    this.runs = runs
    this.#scale = scale
  }

  /** The number of rows to use for a benchmark that is stated at `full`. */
  rows(full: number): number {
    return Math.ceil(full * this.#scale)
  }

  /** A new path in the scratch folder. */
  path(name: string): string {
    return join(this.#folder, `n${++this.#paths}_${name}`)
  }

  once<Value>(key: string, make: () => Promise<Value>): Promise<Value> {
    if (!this.#made.has(key)) this.#made.set(key, make())
    return this.#made.get(key) as Promise<Value>
  }

  onClose(cleanUp: () => Promise<unknown>): void {
    this.#cleanUps.push(cleanUp)
  }

  async close(): Promise<void> {
    for (const cleanUp of this.#cleanUps.toReversed()) await cleanUp()
    rmSync(this.#folder, { recursive: true, force: true })
  }
}

export const count = (rows: number): string => (rows >= 1e6 ? `${rows / 1e6}M` : rows.toLocaleString('en'))
