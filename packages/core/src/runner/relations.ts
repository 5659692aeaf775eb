import type { RelationName } from '@dvt/adapter-sdk'
import type { Input as Member } from '@dvt/runtime'

import type { ConnectionHandle } from '../connections/index.ts'
import type { Invocation } from './invocation.ts'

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

export async function storedAt(invocation: Invocation, member: Member, output = invocation.outputOf(member.dvt.connection)): Promise<Stored> {
  const connection = await invocation.connections.get(output)
  const relation = connection.kind === 'engine' ? invocation.runtime.storedName(member, connection.adapter) : fileName(member)
  return { connection, relation }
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
