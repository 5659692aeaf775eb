import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

import { asDict, asText, own, type Dict } from '../data.ts'
import { fault, messageOf } from '../faults.ts'
import { isRefable } from '../graph/lookup.ts'
import type { Project } from '../project.ts'
import type { RunResults, SourceFreshness } from './results.ts'

/** The artifacts of an earlier run, by dvt or by dbt. They are read whole, so a run may then overwrite them. */
export interface State {
  readonly dir: string
  readonly manifest?: Dict
  readonly runResults?: RunResults
  readonly sources?: SourceFreshness
}

export function readState(dir: string): State {
  return {
    dir,
    manifest: readArtifact(dir, 'manifest.json', 'manifest', 'nodes', [10, 11, 12]),
    runResults: readArtifact(dir, 'run_results.json', 'run-results', 'results', [4, 5, 6]) as RunResults | undefined,
    sources: readSourceFreshness(dir),
  }
}

export function readSourceFreshness(dir: string): SourceFreshness | undefined {
  return readArtifact(dir, 'sources.json', 'sources', 'results', [3]) as SourceFreshness | undefined
}

function readArtifact(dir: string, name: string, schema: string, mainKey: string, versions: readonly number[]): Dict | undefined {
  const file = join(dir, name)
  if (!existsSync(file)) return undefined
  const unusable = (why: string): Error =>
    fault('state', `${name} cannot be used: ${why}`, 'Write it again with dvt, or with dbt 1.6 or later.', { file })
  let artifact: Dict
  try {
    artifact = asDict(JSON.parse(new TextDecoder().decode(readFileSync(file))))
  } catch (error) {
    throw unusable(messageOf(error))
  }
  const version = asText(asDict(artifact['metadata'])['dbt_schema_version']) ?? 'not stated'
  if (!versions.some((known) => version.endsWith(`/${schema}/v${known}.json`))) throw unusable(`its schema is ${version}.`)
  const main = artifact[mainKey]
  if (mainKey === 'results' ? !Array.isArray(main) : main !== asDict(main)) throw unusable(`it has no \`${mainKey}\`.`)
  return artifact
}

export function requireArtifact<T>(artifact: T | undefined, state: State | undefined, name: string, user: string): T {
  if (artifact !== undefined) return artifact
  const message = state
    ? `${user} needs ${name}, and there is none in ${state.dir}.`
    : `${user} needs the ${name} of an earlier run.`
  throw fault('state', message, "Pass --state with that run's target folder.")
}

export interface DeferredRelation {
  readonly database: string | null
  readonly schema: string
  readonly alias: string
  readonly relation_name: string | null
  /** The project's name for its connection then; null for that run's default target. */
  readonly connection: string | null
  /** The output it was built on. Null if dbt built it, which records none. */
  readonly output: string | null
}

/** Where an earlier run put each model, seed and snapshot that is not selected now. */
export function deferredRelations(
  { manifest }: Project,
  state: State,
  selected: Iterable<string>,
): Map<string, DeferredRelation> {
  const earlier = requireArtifact(state.manifest, state, 'manifest.json', '--defer')
  const env = asDict(asDict(earlier['metadata'])['env'])
  const outputs = asDict(JSON.parse(asText(env['dvt_connections']) ?? '{}'))
  const building = new Set(selected)
  const relations = new Map<string, DeferredRelation>()
  for (const node of Object.values(manifest.nodes)) {
    const old = asDict(asDict(earlier['nodes'])[node.unique_id])
    const config = asDict(old['config'])
    const alias = asText(old['alias'])
    if (!isRefable(node) || building.has(node.unique_id) || alias === null) continue
    if (config['materialized'] === 'ephemeral' || node.config.materialized === 'ephemeral') continue
    const connection = asText(config['target']) || null
    relations.set(node.unique_id, {
      database: asText(old['database']),
      schema: asText(old['schema']) ?? '',
      alias,
      relation_name: asText(old['relation_name']),
      connection,
      output: asText(connection === null ? env['dvt_target'] : (own(outputs, connection) ?? connection)),
    })
  }
  return relations
}
