import type { RelationName } from '@dvt/adapter-sdk'
import type { Input as Member } from '@dvt/runtime'

import type { ConnectionHandle } from '../connections/index.ts'
import type { Invocation } from './invocation.ts'
import { onEngine } from './native-venue.ts'

/** Where a source or a built node is kept. */
export interface Stored {
  readonly connection: ConnectionHandle
  readonly relation: RelationName
}

/** In files a name is a path, so it is kept as written, and has a schema only if one was set. */
function fileName(member: Member): RelationName {
  const isSource = member.resource_type === 'source'
  const schema = isSource && member.unrendered_schema === null ? '' : member.schema
  return { ...(schema !== '' && { schema }), identifier: isSource ? member.identifier : member.alias }
}

export async function storedAt(
  invocation: Invocation,
  member: Member,
  output = invocation.outputOf(member.dvt.connection),
): Promise<Stored> {
  const connection = await invocation.connections.get(output)
  const relation = connection.kind === 'engine' ? invocation.runtime.storedName(member, connection.adapter) : fileName(member)
  return { connection, relation }
}

/** The lane loads into schemas that exist. */
export async function createSchemaOf(
  invocation: Invocation,
  { connection, relation: { database, schema } }: Stored,
): Promise<void> {
  if (connection.kind === 'storage' || schema === undefined) return
  await onEngine(invocation, { target: connection.name }, (venue) => invocation.runtime.ensureSchema({ database, schema }, venue))
}

/** Whether a view is one that the project builds, and so will build again. */
export function projectViews(invocation: Invocation, connection: ConnectionHandle): (view: RelationName) => boolean {
  const { project, runtime } = invocation
  return (view) =>
    connection.kind === 'engine' &&
    Object.values(project.manifest.nodes).some((node) => {
      if (node.relation_name === null || node.dvt.errors.length > 0) return false
      const { schema, identifier } = runtime.storedName(node, connection.adapter)
      return (
        schema === view.schema && identifier === view.identifier && invocation.outputOf(node.dvt.connection) === connection.name
      )
    })
}

export async function exists(invocation: Invocation, member: Member, { connection, relation }: Stored): Promise<boolean> {
  const columns =
    connection.kind === 'engine'
      ? await connection.use('read', (session) => session.catalog.columns(relation))
      : await invocation.lane.columns({
          schema: connection.name,
          table: relation.identifier,
          connection,
          from: { kind: 'relation', relation },
          config: member.resource_type === 'source' ? member.meta : member.config,
          role: member.resource_type === 'source' ? 'source' : 'ref',
        })
  return columns.length > 0
}
