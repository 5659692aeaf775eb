import { join } from 'node:path'

import { DvtError, z } from '@dvt/adapter-sdk'
import type { SeedNode } from '@dvt/project'

import type { LaneNode } from '../lane/index.ts'
import { declaredTypes } from '../seeds/declared-types.ts'
import { readSeed } from '../seeds/read-seed.ts'
import type { Invocation } from './invocation.ts'
import { buildOf } from './rendering.ts'
import type { RoutedNode } from './routed-node.ts'

const seedConfig = z.object({
  column_types: z.record(z.string(), z.string()).default({}),
  delimiter: z.string().min(1).nullish(),
  encoding: z.string().nullish(),
  quote_columns: z.boolean().nullish(),
})

export async function seedNode(invocation: Invocation, routed: RoutedNode, node: SeedNode): Promise<LaneNode> {
  const build = await buildOf(invocation, routed)
  const file = node.original_file_path
  const parsed = seedConfig.safeParse(node.config)
  if (!parsed.success) {
    const message = `The seed's config is not valid: ${parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('; ')}.`
    throw new DvtError({ code: 'DVT076', message, fix: 'Write each of these settings as text.', place: { file } })
  }
  const { column_types: columnTypes, delimiter, encoding } = parsed.data
  // The manifest shows dbt's default, a comma, whether or not the project set it.
  const isSet = delimiter !== ',' || 'delimiter' in node.unrendered_config
  const csv = {
    path: join(node.root_path, file),
    file,
    delimiter: (isSet && delimiter) || undefined,
    encoding: encoding ?? undefined,
  }
  const { connection } = build.target
  const names = connection.kind === 'engine' ? connection.adapter.dialect.names : undefined
  // Without `quote_columns`, a header is an unquoted name, so it takes the case that the engine gives those.
  const stored = (name: string): string =>
    !names || (parsed.data.quote_columns ?? names.quotedByDefault) ? name : names.fold(name)
  return {
    ...build,
    name: node.name,
    inputs: [],
    columnTypes: Object.fromEntries(Object.entries(columnTypes).map(([name, type]) => [stored(name), type])),
    onEvent: invocation.steps(routed.info),
    async sql(workspace) {
      // `show` may write nothing, not even the empty table that tells what the declared types are.
      const declared =
        invocation.command === 'show'
          ? new Map(Object.keys(columnTypes).map((name) => [name, { kind: 'text' } as const]))
          : await declaredTypes(workspace, build.target, columnTypes)
      const seed = await readSeed(workspace, csv, declared, stored)
      for (const warning of seed.warnings) invocation.warn(warning, routed.info)
      return seed.select
    },
  }
}
