import type { RelationName } from '@dvt/adapter-sdk'
import type { ManifestNode } from '@dvt/project'
import type { Session, Venue } from '@dvt/runtime'

import type { Input, Query } from '../lane/index.ts'
import type { Route } from '../router/index.ts'
import type { Invocation } from './invocation.ts'
import { laneInput, relationInput } from './lane-inputs.ts'
import { duckdbEngine } from './parse-project.ts'
import { storedAt } from './relations.ts'
import type { NodeInfo } from './results.ts'

/** DuckDB over one node's inputs, wherever they are. */
export interface Federation {
  readonly venue: Venue
  /** What the lane needs in order to run SQL that was rendered in the venue. */
  query(sql: string): Query
  /** By unique id. */
  readonly inputs: ReadonlyMap<string, Input>
}

/** DuckDB ignores case, so `Orders` and `orders`, or one table declared twice, need telling apart. */
function withDistinctNames(entries: readonly (readonly [string, Input])[]): Map<string, Input> {
  const uses = new Map<string, number>()
  return new Map(
    entries.map(([id, input]) => {
      const name = JSON.stringify([input.schema, input.table]).toLowerCase()
      const use = (uses.get(name) ?? 0) + 1
      uses.set(name, use)
      return [id, use === 1 ? input : { ...input, schema: `${input.schema}.${use}` }]
    }),
  )
}

function federatedSession({ lane }: Invocation, inputs: readonly Input[], query: Federation['query']): Session {
  const named = ({ schema, identifier }: RelationName): Input | undefined =>
    inputs.find((input) => input.schema === schema && input.table === identifier)
  return {
    query: (sql, options) => lane.query(query(sql), { limit: options?.maxRows }),
    catalog: {
      listSchemas: async () => [...new Set(inputs.map((input) => input.schema))],
      async listRelations({ schema }) {
        const inSchema = inputs.filter((input) => input.schema === schema)
        const columns = await Promise.all(inSchema.map((input) => lane.columns(input)))
        return inSchema
          .filter((_, at) => columns[at]?.length)
          .map((input) => ({ schema, identifier: input.table, kind: 'table' }))
      },
      async columns(relation) {
        const input = named(relation)
        return input ? lane.columns(input) : []
      },
      describe: async (sql) => (await lane.query(query(sql), { limit: 0 })).columns,
    },
  }
}

/** Whether `--full-refresh` holds for the node, whose own `full_refresh` outranks the flag. */
export function isFullRefresh(invocation: Invocation, node: ManifestNode): boolean {
  return node.config.full_refresh ?? invocation.options.fullRefresh ?? false
}

export async function federate(
  invocation: Invocation,
  info: NodeInfo,
  { target, inputs: read }: Pick<Route, 'target' | 'inputs'>,
  self?: { readonly node: ManifestNode; readonly isIncremental: boolean },
): Promise<Federation> {
  const entries = await Promise.all(read.map(async (input) => [input.id, await laneInput(invocation, input)] as const))
  if (self) {
    const own = relationInput(self.node, await storedAt(invocation, self.node, target))
    entries.push([self.node.unique_id, { ...own, role: 'this' }])
  }
  const inputs = withDistinctNames(entries)
  const all = [...inputs.values()]

  function query(sql: string): Query {
    const text = sql.toLowerCase()
    const mentioned = (name: string): boolean => text.includes(name.toLowerCase().replaceAll('"', '""'))
    return {
      name: info.name,
      sql,
      // An input that the text does not name need not exist, nor its server be up.
      inputs: all.filter((input) => mentioned(input.schema) && mentioned(input.table)),
      fullRefresh: self && isFullRefresh(invocation, self.node),
      onEvent: invocation.steps(info),
    }
  }

  const venue: Venue = {
    engine: duckdbEngine,
    target: invocation.described(target)?.target ?? {},
    session: async () => federatedSession(invocation, all, query),
    locate: ({ unique_id: id }) => {
      const input = inputs.get(id)
      return input && { schema: input.schema, identifier: input.table, exact: true }
    },
    isIncremental: self?.isIncremental ?? false,
    signal: invocation.signal,
  }
  return { venue, query, inputs }
}
