import { DvtError, z } from '@dvt/adapter-sdk'
import type { SourceNode } from '@dvt/project'
import type { Input as Member } from '@dvt/runtime'

import type { CacheOptions, ColumnOptions, Input } from '../lane/index.ts'
import { displayName, type RouteInput } from '../router/index.ts'
import type { Invocation } from './invocation.ts'
import { onEngine } from './native-venue.ts'
import { type Stored, storedAt } from './relations.ts'

const columnMeta = z.object({
  read_as: z.string().optional(),
  // Unquoted, `null` is YAML's own null.
  on_invalid: z.enum(['error', 'null']).nullable().optional(),
})

const cacheMeta = z.object({
  watermark_column: z.string().optional(),
  unique_key: z.union([z.string(), z.array(z.string())]).optional(),
  watermark_lookback: z.union([z.string(), z.number()]).optional(),
})

function metaOf<Meta>(schema: z.ZodType<Meta>, meta: unknown, member: Member, owner: string): Meta {
  const parsed = schema.safeParse(meta)
  if (parsed.success) return parsed.data
  throw new DvtError({
    code: 'DVT009',
    message: `The meta of ${owner} is not valid: ${parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('; ')}.`,
    fix: 'Correct that entry.',
    place: { file: member.dvt.file, line: member.dvt.line },
  })
}

function columnOptions(member: Member): Record<string, ColumnOptions> {
  const options = Object.values(member.columns).flatMap(({ name, meta }) => {
    const { read_as: readAs, on_invalid: onInvalid } = metaOf(
      columnMeta,
      meta,
      member,
      `column ${name} of ${displayName(member)}`,
    )
    return readAs === undefined && onInvalid === undefined
      ? []
      : [[name, { readAs, onInvalid: onInvalid === null ? 'null' : onInvalid }]]
  })
  return Object.fromEntries(options)
}

function cacheOptions(source: SourceNode): CacheOptions | undefined {
  if (source.meta['cache'] !== true) return undefined
  const meta = metaOf(cacheMeta, source.meta, source, displayName(source))
  return {
    watermarkColumn: meta.watermark_column,
    uniqueKey: meta.unique_key,
    watermarkLookback: meta.watermark_lookback,
  }
}

/** A stored relation, as DuckDB SQL reads it. */
export function relationInput(member: Member, { connection, relation }: Stored): Input {
  const ownDatabase = connection.kind === 'engine' ? connection.location.database?.toLowerCase() : undefined
  const database = relation.database?.toLowerCase() === ownDatabase ? undefined : relation.database
  const shared = {
    schema: [connection.name, database, relation.schema].filter(Boolean).join('.'),
    table: relation.identifier,
    connection,
    from: { kind: 'relation', relation },
    columns: columnOptions(member),
  } as const
  return member.resource_type === 'source'
    ? {
        ...shared,
        role: 'source',
        config: member.meta,
        cache: cacheOptions(member),
        cacheName: `${member.source_name}__${member.name}`,
      }
    : { ...shared, role: 'ref', config: member.config }
}

export function memberOf({ project }: Invocation, id: string): Member {
  const member = project.manifest.nodes[id] ?? project.manifest.sources[id]
  if (!member) throw new Error(`${id} is not in the manifest`)
  return member
}

export async function laneInput(invocation: Invocation, { id, connection, via }: RouteInput): Promise<Input> {
  const member = memberOf(invocation, id)
  if (via === 'relation' || member.resource_type === 'source') {
    return relationInput(
      member,
      (await invocation.deferred.get(id)?.stored()) ?? (await storedAt(invocation, member, connection)),
    )
  }
  const { sql } = await onEngine(invocation, invocation.route(member), (venue) => invocation.runtime.compile(member, venue))
  return {
    schema: `${connection}.ephemeral`,
    table: member.name,
    connection: await invocation.connections.get(connection),
    from: { kind: 'query', sql },
    columns: columnOptions(member),
    role: 'ref',
  }
}
