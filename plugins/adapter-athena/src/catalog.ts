import type { Athena, TableMetadata } from '@aws-sdk/client-athena'
import { trinoColumn } from '@dvt/adapter-kit'
import type { Catalog, RelationName } from '@dvt/adapter-sdk'

import { queryType } from './ddl.ts'
import { athenaError } from './errors.ts'
import type { Profile } from './profile.ts'

export interface AthenaCatalog extends Catalog {
  /** Undefined for a table that is missing, and for Iceberg, whose DROP deletes its own files. */
  hiveFolder(relation: RelationName): Promise<string | undefined>
}

const isIceberg = (table: TableMetadata): boolean => table.Parameters?.['table_type']?.toLowerCase() === 'iceberg'

function unlessMissing(error: unknown): undefined {
  const failure = athenaError(error)
  if (failure.code === 'DVT402') return undefined
  throw failure
}

async function allPages<Item>(
  page: (token?: string) => Promise<readonly [Item[] | undefined, string | undefined]>,
): Promise<Item[]> {
  const items: Item[] = []
  let token: string | undefined
  do {
    const [found = [], next] = (await page(token).catch(unlessMissing)) ?? []
    items.push(...found)
    token = next
  } while (token)
  return items
}

/** From Athena's metadata calls, which run no query. */
export function athenaCatalog(client: Athena, profile: Profile): AthenaCatalog {
  const place = (database = profile.database): { CatalogName: string; WorkGroup?: string } => ({
    CatalogName: database,
    WorkGroup: profile.work_group,
  })
  async function table({ database, schema = profile.schema, identifier }: RelationName): Promise<TableMetadata | undefined> {
    const wanted = { ...place(database), DatabaseName: schema.toLowerCase(), TableName: identifier.toLowerCase() }
    return (await client.getTableMetadata(wanted).catch(unlessMissing))?.TableMetadata
  }
  return {
    async hiveFolder(relation) {
      const found = await table(relation)
      return found && !isIceberg(found) ? found.Parameters?.['location'] : undefined
    },
    async listSchemas(database) {
      const found = await allPages(async (NextToken) => {
        const page = await client.listDatabases({ ...place(database), NextToken })
        return [page.DatabaseList, page.NextToken]
      })
      return found.map(({ Name = '' }) => Name)
    },
    async listRelations(schema) {
      const found = await allPages(async (NextToken) => {
        const page = await client.listTableMetadata({
          ...place(schema.database),
          DatabaseName: schema.schema.toLowerCase(),
          NextToken,
        })
        return [page.TableMetadataList, page.NextToken]
      })
      return found.map(({ Name = '', TableType }) => ({
        ...schema,
        identifier: Name,
        kind: TableType === 'VIRTUAL_VIEW' ? 'view' : 'table',
      }))
    },
    async columns(relation) {
      const found = await table(relation)
      if (!found) return []
      const traits = { connector: isIceberg(found) ? 'iceberg' : 'hive' }
      return [...(found.Columns ?? []), ...(found.PartitionKeys ?? [])].map(({ Name = '', Type = '', Comment }) => ({
        name: Name,
        ...trinoColumn(queryType(Type, isIceberg(found))),
        traits,
        ...(Comment && { comment: Comment }),
      }))
    },
  }
}
