import type { LaneEvent } from '../lane/index.ts'
import type { NodeInfo, NodeResult, Problem, RunSummary } from './results.ts'

export type LogLevel = 'debug' | 'info' | 'warn' | 'error'

export interface ConnectionInfo {
  readonly name: string
  readonly type: string
  readonly address: string
}

/** A node's place among those that the run counts. Hooks are counted apart. */
export interface Position {
  readonly index: number
  readonly total: number
}

/** What a command reports as it works. All of it is plain data. More kinds may be added, so ignore those you do not know. */
export type RunEvent =
  | { readonly kind: 'invocation-started'; readonly command: string; readonly invocationId: string; readonly logPath: string }
  /** How many members of each resource type the project has. */
  | { readonly kind: 'project-loaded'; readonly counts: Readonly<Record<string, number>> }
  | {
      readonly kind: 'run-started'
      readonly target: string
      readonly threads: number
      readonly writesTo: readonly ConnectionInfo[]
      readonly nodes: readonly NodeInfo[]
    }
  | ({ readonly kind: 'node-started'; readonly node: NodeInfo } & Position)
  /** A step of extracting, computing or loading. */
  | {
      readonly kind: 'node-progress'
      readonly node: NodeInfo
      readonly step: Exclude<LaneEvent, { kind: 'warning' | 'statement' | 'note' }>
    }
  /** A skipped node finishes without having started. */
  | ({ readonly kind: 'node-finished'; readonly result: NodeResult } & Position)
  /** Sent before the statement runs. */
  | { readonly kind: 'statement'; readonly connection: string; readonly sql: string; readonly node?: NodeInfo }
  | { readonly kind: 'log'; readonly level: LogLevel; readonly message: string; readonly node?: NodeInfo }
  /** A template's `print()`. */
  | { readonly kind: 'print'; readonly message: string }
  | { readonly kind: 'warning'; readonly problem: Problem; readonly node?: NodeInfo }
  /** An error that belongs to no node. The command goes on, and fails at its end. */
  | { readonly kind: 'error'; readonly problem: Problem }
  | { readonly kind: 'run-finished'; readonly summary: RunSummary }
