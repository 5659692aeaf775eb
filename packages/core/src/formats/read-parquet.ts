import { type CatalogColumn, duckdbType, DvtError } from '@dvt/adapter-sdk'

import { quoteName, sameType } from '../compute/duckdb-sql.ts'
import type { Job } from '../lane/job.ts'
import { columnNamed } from '../loading/schema-change.ts'
import { commonType } from '../loading/widening.ts'
import { type DataFile, fileColumn, type Reader } from './table.ts'
import { type LocalCopies, pathList } from './transfer.ts'

/** The columns of each kind of file among these. */
export async function parquetSchemas(paths: readonly string[], { workspace }: Job): Promise<(readonly CatalogColumn[])[]> {
  return workspace.branch(async (branch) => {
    const shapes = `SELECT file_name, list((name, duckdb_type, num_children) ORDER BY column_id) AS shape FROM parquet_schema(${pathList(paths)}) GROUP BY 1`
    const examples = paths.length === 1 ? [paths] : await branch.rows(`SELECT min(file_name) FROM (${shapes}) GROUP BY shape`)
    const schemas = []
    for (const path of examples.map(([example]) => example ?? '').toSorted((a, b) => paths.indexOf(a) - paths.indexOf(b)))
      schemas.push(await branch.describe(`FROM read_parquet(${pathList([path])}, hive_partitioning = false)`))
    return schemas
  })
}

function typesDiffer(a: CatalogColumn, b: CatalogColumn): DvtError {
  const message = `Column ${a.name} is ${a.nativeType} in one of the source's files and ${b.nativeType} in another.`
  return new DvtError({ code: 'DVT031', message, fix: "Set meta.read_as on the source's column to a type that holds both." })
}

/** The columns of all the files by name, each with a type that holds its values in every file. */
export function unitedColumns(schemas: readonly (readonly CatalogColumn[])[]): CatalogColumn[] {
  const columns: CatalogColumn[] = []
  for (const column of schemas.flat()) {
    const held = columnNamed(columns, column.name)
    if (!held) columns.push(column)
    if (!held || sameType(held.type, column.type)) continue
    const type = commonType(held.type, column.type)
    columns[columns.indexOf(held)] = type
      ? { ...held, type, nativeType: duckdbType(type) }
      : { ...held, inexact: `it is ${held.nativeType} in one file and ${column.nativeType} in another` }
  }
  return columns
}

/** With `recorded`, the columns' types are on record, and the files hold them in whatever form Parquet allowed. */
export function parquetReader(copies: LocalCopies, recorded: boolean, job: Job): Reader {
  return {
    describe: async (files: readonly DataFile[]) => unitedColumns(await parquetSchemas(await copies.footers(files), job)),
    async scan(files, columns) {
      const paths = await copies.paths(files)
      const schemas = await parquetSchemas(paths, job)
      const present = schemas.flat()
      for (const found of recorded ? [] : present) {
        const column = columnNamed(columns, found.name)
        const common = column && commonType(column.type, found.type)
        if (column && !column.readAs && !(common && sameType(common, column.type))) throw typesDiffer(column, found)
      }
      const options = `hive_partitioning = false, filename = '${fileColumn}'${schemas.length > 1 ? ', union_by_name = true' : ''}`
      return {
        from: `read_parquet(${pathList(paths)}, ${options})`,
        value: ({ name }) => (columnNamed(present, name) ? quoteName(name) : 'NULL'),
      }
    },
  }
}
