import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

import type { Adapter, CatalogColumn, Connection } from '@dvt/adapter-sdk'

import { Bench } from './bench.ts'
import type { Output } from './options.ts'

const unused = (): never => {
  throw new Error('A plan only looks at the catalog.')
}

/**
 * What core would ask the engine for, with no server: for each model, the SQL of its extractions in order. `tables` gives the catalog's
 * columns by stored name, and a model calls them `source.<name>`.
 */
export async function plannedExtractions<Profile, Session extends Connection>(
  plugin: Adapter<Profile, Session>,
  profile: Output,
  tables: Readonly<Record<string, readonly CatalogColumn[]>>,
  models: readonly string[],
): Promise<string[][]> {
  const session: Connection = {
    query: unused,
    read: unused,
    catalog: {
      listRelations: async () => [],
      listSchemas: async () => [],
      columns: async ({ identifier }) => tables[identifier] ?? [],
    },
    close: async () => undefined,
  }
  const adapter: Adapter = { ...(plugin as Adapter), loadRoutes: [{ name: 'none', load: unused }], connect: async () => session }
  const folder = await mkdtemp(join(tmpdir(), 'dvt-plan-'))
  const bench = new Bench(adapter, {}, { profile, close: () => rm(folder, { recursive: true }) }, folder)
  try {
    const [connection, relation] = [await bench.handle(), await bench.table('result')]
    const inputs = Object.keys(tables).map((table) => {
      const from = { kind: 'relation', relation: { ...relation, identifier: table } } as const
      return { schema: 'source', table, connection, from }
    })
    const planned: string[][] = []
    for (const sql of models) {
      const plan = await bench.lane.plan({
        name: 'model',
        sql,
        inputs,
        target: { connection, relation },
        materialized: 'table',
        config: {},
      })
      if (plan.errors.length > 0) throw new Error(plan.errors.map(({ message }) => message).join('\n'))
      planned.push(plan.extractions.map((extraction) => extraction.sql ?? ''))
    }
    return planned
  } finally {
    await bench.close()
  }
}
