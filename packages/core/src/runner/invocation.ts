import { setMaxListeners } from 'node:events'

import { duckdbDialect } from '@dvt/adapter-kit'
import { DvtError } from '@dvt/adapter-sdk'
import {
  type ConnectionDefaults,
  type Dict,
  graphMembers,
  loadProfile,
  loadProject,
  type ManifestNode,
  type Project,
} from '@dvt/project'
import { createRuntime, type Engine, type Runtime, type RuntimeEvent } from '@dvt/runtime'

import { Connections, type PluginLookup } from '../connections/index.ts'
import { type Lane, openLane } from '../lane/index.ts'
import { createRouter, type Route } from '../router/index.ts'
import { recordedArguments } from './arguments.ts'
import type { Deferred } from './deferral.ts'
import { type Opening, withOpening } from './opening.ts'
import type { CommandOptions } from './options.ts'
import { problemOf } from './problems.ts'
import type { NodeInfo } from './results.ts'

/** What templates see as the engine of DuckDB SQL. */
export const duckdbEngine: Engine = {
  type: 'duckdb',
  dialect: duckdbDialect,
  incremental: { native: { kind: 'key-decides' }, keylessWatermark: true },
}

/** One command at work on a parsed project. */
export interface Invocation<Options extends CommandOptions = CommandOptions> extends Opening<Options> {
  readonly args: Dict
  readonly project: Project
  readonly runtime: Runtime
  readonly lane: Lane
  readonly connections: Connections
  /** Aborts when the caller's does, or on `stop`. */
  readonly signal: AbortSignal
  /** Starts no more nodes, and cancels those that are running. */
  stop(): void
  /** The output behind one of the project's connection names (null: the default). Throws DVT101. */
  outputOf(connection: string | null): string
  /** What parsing learned of an output, if a node names it. */
  described(output: string): ConnectionDefaults | undefined
  route(node: ManifestNode): Route
  /** Filled in by selection. */
  readonly selected: string[]
  readonly deferred: Map<string, Deferred>
  /** Filled in as nodes become jobs, to name the node behind a template's event. */
  readonly nodeInfo: Map<string, NodeInfo>
}

function relay({ emit, warn }: Opening, event: RuntimeEvent, node: NodeInfo | undefined): void {
  switch (event.kind) {
    case 'log':
      return emit({ kind: 'log', level: event.level, message: event.message, node })
    case 'print':
      return emit({ kind: 'print', message: event.message })
    case 'warning':
      return warn(event.warning, node)
    case 'sql':
      return emit({ kind: 'statement', connection: event.connection ?? 'duckdb', sql: event.sql, node })
  }
}

async function parse<Options extends CommandOptions>(
  opening: Opening<Options>,
  resources: Pick<Invocation, 'lane' | 'connections' | 'signal' | 'stop'> & { readonly profile: Project['profile'] },
): Promise<Invocation<Options>> {
  const { command, options, source, emit } = opening
  const { connections, profile } = resources
  const args = recordedArguments(command, options)
  const selected: string[] = []
  const nodeInfo = new Map<string, NodeInfo>()
  const outputs = new Map<string, ConnectionDefaults>()
  let runtime: Runtime | undefined

  const runtimeOf = (project: Project): Runtime =>
    (runtime ??= createRuntime(project, {
      invocationId: opening.id,
      startedAt: opening.startedAt,
      flags: { ...options, which: command, warnError: opening.policy('DVT511') === 'error' },
      args,
      env: source.env,
      engine: (type) => {
        const plugin = connections.plugin(type)
        return plugin?.kind === 'engine' ? plugin : duckdbEngine
      },
      selected: () => selected,
      redact: (text) => opening.redactor.text(text),
      onEvent: (event) => relay(opening, event, nodeInfo.get(event.node ?? '')),
    }))

  const project = await loadProject({
    ...source,
    loadedProfile: profile,
    describeOutput: async (output) => {
      const described = await connections.describe(output)
      outputs.set(output.name, described)
      return described
    },
    createRenderer: (loading) => runtimeOf(loading).renderer,
  })

  const counts: Record<string, number> = {}
  for (const { resource_type: type } of graphMembers(project.manifest)) counts[type] = (counts[type] ?? 0) + 1
  emit({ kind: 'project-loaded', counts })
  for (const warning of project.warnings) opening.warn(warning)
  for (const error of project.errors) emit({ kind: 'error', problem: problemOf(error) })

  const outputOf = (connection: string | null): string => profile.resolve(connection).name
  for (const table of Object.values(project.manifest.sources)) {
    if (table.unrendered_schema !== null || table.dvt.errors.length > 0) continue
    table.schema = connections.sourceSchema(outputOf(table.dvt.connection), table.source_name)
    if (table.schema === table.source_name) continue
    table.relation_name = runtimeOf(project).renderer.relationName(table, await project.connection(table.dvt.connection))
  }
  const route = createRouter({
    manifest: project.manifest,
    defaultOutput: profile.target,
    outputOf,
    isStorage: (output) => connections.plugin(outputs.get(output)?.type ?? '')?.kind === 'storage',
    federation: project.config.dvt.federation,
  })
  const described = (output: string): ConnectionDefaults | undefined => outputs.get(output)
  return {
    ...opening,
    ...resources,
    args,
    project,
    runtime: runtimeOf(project),
    outputOf,
    described,
    route,
    selected,
    deferred: new Map(),
    nodeInfo,
  }
}

/** Parses the project, runs `work`, and closes whatever that opened. */
export function withInvocation<Options extends CommandOptions, Result>(
  findPlugin: PluginLookup,
  command: string,
  given: Options,
  work: (invocation: Invocation<Options>) => Promise<Result>,
): Promise<Result> {
  return withOpening(command, given, async (opening) => {
    const { options, config, source, redactor, emit } = opening
    const profile = await loadProfile(source)
    const stopping = new AbortController()
    const { signal } = stopping
    // Every running node listens, and there are as many as there are threads.
    setMaxListeners(0, signal)

    const lane = openLane({
      workDir: config.dvt.cache_dir,
      duckdb: { memoryLimit: config.dvt.duckdb.memory_limit, threads: config.dvt.duckdb.threads },
      pushdown: options.pushdown,
      cache: options.cache,
      keepStaging: options.keepStaging,
      signal,
      connection: (name) => connections.get(profile.resolve(name).name),
    })
    const connections: Connections = new Connections({
      projectDir: source.projectDir,
      profile,
      findPlugin,
      redactor,
      duckdb: () => lane.duckdb(),
      signal,
      onRetry: (name, error) =>
        emit({ kind: 'log', level: 'debug', message: `Connecting to '${name}' failed: ${error.message}` }),
    })

    const cancellations: Promise<void>[] = []
    const stop = (): void => {
      stopping.abort()
      cancellations.push(connections.cancel())
    }
    const onAbort = (): void => {
      // A caller that stops because something failed gives that as the reason, and it is redacted like any other error.
      if (options.signal?.reason instanceof DvtError) emit({ kind: 'error', problem: problemOf(options.signal.reason) })
      stop()
    }
    if (options.signal?.aborted) onAbort()
    options.signal?.addEventListener('abort', onAbort)
    try {
      return await work(await parse(opening, { profile, lane, connections, signal, stop }))
    } finally {
      options.signal?.removeEventListener('abort', onAbort)
      await Promise.all(cancellations)
      await lane.close()
      await connections.close()
      await lane.closeDuckDB()
    }
  })
}
