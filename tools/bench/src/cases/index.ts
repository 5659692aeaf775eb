import type { Benchmark } from '../benchmark.ts'
import { againstTrino } from './against-trino.ts'
import { clickhouseIn, clickhouseOut } from './clickhouse.ts'
import { mysqlIn, mysqlOut, postgresIn, postgresOut, postgresToPostgres, sqliteIn, sqliteOut } from './copies.ts'
import { parquet, seed } from './files.ts'
import { incremental } from './incremental.ts'
import { largeJoin, smallJoin } from './joins.ts'
import { againstDbt, tenfold } from './large-projects.ts'
import { memory } from './memory.ts'
import { joinKeys, tpch } from './pushdown.ts'
import { fiveModels, manyModels, version } from './small-projects.ts'

export const benchmarks: Readonly<Record<string, Benchmark>> = {
  version,
  'five-models': fiveModels,
  'many-models': manyModels,
  dbt: againstDbt,
  tenfold,
  'postgres-postgres': postgresToPostgres,
  'postgres-out': postgresOut,
  'postgres-in': postgresIn,
  'mysql-out': mysqlOut,
  'mysql-in': mysqlIn,
  'sqlite-out': sqliteOut,
  'sqlite-in': sqliteIn,
  'clickhouse-out': clickhouseOut,
  'clickhouse-in': clickhouseIn,
  'small-join': smallJoin,
  'large-join': largeJoin,
  trino: againstTrino,
  tpch,
  'join-keys': joinKeys,
  incremental,
  parquet,
  seed,
  memory,
}
