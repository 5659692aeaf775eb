import { type Adapter, defineAdapter } from '@dvt/adapter-sdk'

import { connectMysql, type MysqlConnection } from './connection.ts'
import { mysqlDialect } from './dialect.ts'
import type { MysqlDriver } from './driver.ts'
import { type MysqlFlavor, mysqlFlavors } from './flavor.ts'
import { insert } from './insert.ts'
import { loadData } from './load-data.ts'
import { mysqlAddress, mysqlAliases, mysqlProfile, type MysqlProfile, mysqlSchema } from './profile.ts'

/** The adapter for one server of the family. `loadDriver` imports mysql2. */
export function mysqlAdapter(
  type: MysqlFlavor['name'],
  loadDriver: () => Promise<MysqlDriver>,
): Adapter<MysqlProfile, MysqlConnection> {
  const dialect = mysqlDialect(mysqlFlavors[type])
  return defineAdapter({
    type,
    parents: type === 'mysql' ? [] : ['mysql'],
    profile: mysqlProfile,
    aliases: mysqlAliases,
    location: (profile) => ({ schema: mysqlSchema(profile) }),
    address: mysqlAddress,
    dialect,
    incremental: { native: { kind: 'key-decides' }, keylessWatermark: true },
    loadRoutes: [loadData(dialect), insert(dialect)],
    verification: 'real',
    connect: async (profile, context) => connectMysql(await loadDriver(), profile, context),
  })
}
