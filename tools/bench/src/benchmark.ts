import type { Bench } from './bench.ts'

/** One side of a comparison. Only `run` is timed. */
export interface Contender {
  before?(): Promise<unknown>
  run(): Promise<unknown>
  /** Rejects if the last run's result is wrong. */
  check?(): Promise<unknown>
}

export interface Figure {
  readonly work: string
  readonly baseline: string
  readonly unit: 's' | 'MB' | 'rows'
  readonly dvt: number
  readonly other: number
  /** The most that `dvt / other` is meant to be. */
  readonly target?: number
}

export type Benchmark = (bench: Bench) => Promise<readonly Figure[]>

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  return ((sorted[(sorted.length - 1) >> 1] ?? Number.NaN) + (sorted[sorted.length >> 1] ?? Number.NaN)) / 2
}

/** Each contender's median wall time in seconds, over runs taken in turn, so that a change in the machine's speed falls on all alike. */
export async function race<Name extends string>(
  runs: number,
  contenders: Readonly<Record<Name, Contender>>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<Contender>(contenders).map(([name, contender]) => ({ name, contender, seconds: [] as number[] }))
  for (let run = 1; run <= runs; run++) {
    for (const { contender, seconds } of entries) {
      await contender.before?.()
      const start = performance.now()
      await contender.run()
      seconds.push((performance.now() - start) / 1000)
      if (run === runs) await contender.check?.()
    }
  }
  return Object.fromEntries(entries.map(({ name, seconds }) => [name, median(seconds)])) as Record<Name, number>
}
