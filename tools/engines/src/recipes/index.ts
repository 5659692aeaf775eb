import type { Recipe } from '../recipe.ts'
import { azurite } from './azurite.ts'
import { clickhouse } from './clickhouse.ts'
import { mariadb } from './mariadb.ts'
import { mysql } from './mysql.ts'
import { mysql5 } from './mysql5.ts'
import { postgres } from './postgres.ts'
import { seaweedfs } from './seaweedfs.ts'
import { spark } from './spark.ts'
import { trino } from './trino.ts'

const named = {
  azurite,
  clickhouse,
  mariadb,
  mysql,
  mysql5,
  postgres,
  seaweedfs,
  spark,
  trino,
}

export type ServerName = keyof typeof named

export const recipes: Readonly<Record<ServerName, Recipe>> = named

export const serverNames = Object.keys(named) as readonly ServerName[]
