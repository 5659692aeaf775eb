import type { RunEvent } from './events.ts'

/** Which project, on which target. Relative paths start at the working directory. */
export interface ProjectOptions {
  /** Default: the nearest folder, from the working directory up, that has a dbt_project.yml. */
  readonly projectDir?: string
  readonly profilesDir?: string
  readonly profile?: string
  readonly target?: string
  readonly targetPath?: string
  /** Values, or the YAML text that `--vars` takes. */
  readonly vars?: string | Readonly<Record<string, unknown>>
  /** What `env_var` reads. Default: the process's environment. */
  readonly env?: Readonly<Record<string, string | undefined>>
  /** Told of everything as it happens, with secrets masked. It must not throw. */
  readonly onEvent?: (event: RunEvent) => void
  /** Stops the work, on the servers too. A run then resolves with `cancelled` set, once it has cleaned up. */
  readonly signal?: AbortSignal
}

/** dbt's flags of the same names. A command ignores those that it has no use for. */
export interface CommandOptions extends ProjectOptions {
  readonly select?: readonly string[]
  readonly exclude?: readonly string[]
  readonly selector?: string
  readonly resourceTypes?: readonly string[]
  readonly excludeResourceTypes?: readonly string[]
  readonly indirectSelection?: 'eager' | 'cautious' | 'buildable' | 'empty'
  readonly state?: string
  readonly defer?: boolean
  readonly deferState?: string
  readonly favorState?: boolean
  readonly threads?: number
  readonly fullRefresh?: boolean
  readonly empty?: boolean
  readonly failFast?: boolean
  readonly storeFailures?: boolean
  readonly eventTimeStart?: string
  readonly eventTimeEnd?: string
  /** Set by `retry`: the `[start, end]` of the batches to build again, by the model's unique id. */
  readonly failedBatches?: Readonly<Record<string, readonly (readonly string[])[]>>
  readonly warnError?: boolean
  /** YAML, as `{error: [DVT001], warn: [], silence: []}`. */
  readonly warnErrorOptions?: string
  /** False lets pass a project's `require-dbt-version`. Default: true. */
  readonly versionCheck?: boolean
  /** Whether artifacts are written. Default: true. */
  readonly writeJson?: boolean
  /** Default: true. */
  readonly pushdown?: boolean
  /** Default: true. */
  readonly cache?: boolean
  readonly keepStaging?: boolean
}

export interface CompileOptions extends CommandOptions {
  /** SQL with Jinja, taken in place of a selection. */
  readonly inline?: string
}

export interface ShowOptions extends CompileOptions {
  /** Negative for every row. Default: 5. */
  readonly limit?: number
}

export interface OperationOptions extends CommandOptions {
  readonly macro: string
  /** Keyword arguments, or the YAML text that `--args` takes. */
  readonly args?: string | Readonly<Record<string, unknown>>
}

export interface PlanOptions extends CommandOptions {
  /** Plans `load` in place of `run`. */
  readonly load?: boolean
}

export interface FreshnessOptions extends CommandOptions {
  /** Default: sources.json in the target path. */
  readonly output?: string
}

export interface DepsOptions extends ProjectOptions {
  readonly upgrade?: boolean
  /** Writes the lock file, and installs nothing. */
  readonly lock?: boolean
}
