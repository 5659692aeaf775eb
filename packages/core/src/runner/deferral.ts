import type { RelationName } from '@dvt/adapter-sdk'
import type { deferredRelations, ManifestNode } from '@dvt/project'

import { type EngineHandle, requireWritable } from '../connections/index.ts'
import type { Invocation } from './invocation.ts'
import { createSchemaOf, exists, type Stored, storedAt } from './relations.ts'

type Recorded = NonNullable<ReturnType<ReturnType<typeof deferredRelations>['get']>>

/** An unselected parent that an earlier run's manifest also has. */
export interface Deferred {
  /** Where that run left it; undefined if this environment has its own, which is read instead. */
  stored(): Promise<Stored | undefined>
  /** The relation from which native SQL on `target` reads it, copied there if need be. */
  on(target: EngineHandle): Promise<RelationName | undefined>
}

/** Commands that must write nothing, so cannot copy. They name the parent where it is. */
const readingCommands: ReadonlySet<string> = new Set(['plan', 'verify', 'compile'])

export function deferralOf(invocation: Invocation, node: ManifestNode, recorded: Recorded): Deferred {
  const { options, project, lane, runtime } = invocation
  const copies = new Map<string, Promise<RelationName>>()
  let decided: Promise<Stored | undefined> | undefined

  async function decide(): Promise<Stored | undefined> {
    if (!options.favorState && (await exists(invocation, node, await storedAt(invocation, node)))) return undefined
    // A profile for CI may lack the output that built it. It is then looked for on the node's own connection, as dbt does.
    const output = recorded.output && project.profile.outputs.has(recorded.output) ? recorded.output : undefined
    const { database, schema, alias } = recorded
    return storedAt(invocation, { ...node, database, schema: schema ?? node.schema, alias }, output)
  }

  async function copy({ connection, relation }: Stored, target: EngineHandle): Promise<RelationName> {
    requireWritable(target)
    // Under its own name, the next run would take the copy for this environment's build. It stays, because views may read it.
    const copied = runtime.storedName({ ...node, alias: `deferred__${node.alias}` }, target.adapter)
    invocation.emit({
      kind: 'log',
      level: 'info',
      message: `Copying deferred ${node.name} from '${connection.name}' to '${target.name}'`,
    })
    await createSchemaOf(invocation, { connection: target, relation: copied })
    await lane.copy({
      name: node.name,
      input: {
        schema: connection.name,
        table: node.alias,
        connection,
        from: { kind: 'relation', relation },
        config: node.config,
      },
      target: { connection: target, relation: copied },
      config: { on_dependent_views: 'drop' },
    })
    runtime.forgetRelations(target.name)
    return copied
  }

  const stored = (): Promise<Stored | undefined> => (decided ??= decide())
  return {
    stored,
    async on(target) {
      const found = await stored()
      if (!found) return undefined
      const sameServer = found.connection.kind === 'engine' && found.connection.address === target.address
      if (sameServer || readingCommands.has(invocation.command)) return found.relation
      const copied = copies.get(target.name) ?? copy(found, target)
      copies.set(target.name, copied)
      return copied
    },
  }
}
