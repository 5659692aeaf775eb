import { type Adapter, defineAdapter } from '@dvt/adapter-sdk'

import { arrayInsert, directPath } from './array-routes.ts'
import { connectOracle, type OracleConnection } from './connection.ts'
import { dialect } from './dialect.ts'
import type { Driver } from './driver.ts'
import { address, aliases, type OracleProfile, profile } from './profile.ts'

export function oracleAdapter(loadDriver: () => Promise<Driver>): Adapter<OracleProfile, OracleConnection> {
  return defineAdapter({
    type: 'oracle',
    profile,
    aliases,
    location: ({ schema }) => ({ schema }),
    address,
    dialect,
    incremental: {
      native: { kind: 'strategies', strategies: ['append', 'delete+insert', 'merge', 'microbatch'], default: 'merge' },
      keylessWatermark: true,
    },
    loadRoutes: [arrayInsert, directPath],
    verification: 'simulated',
    connect: async (output, context) => connectOracle(await loadDriver(), output, context),
  })
}
