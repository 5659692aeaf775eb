import { DvtError } from '@dvt/adapter-sdk'

import type { Leftover } from './ddl.ts'
import { clientOptions, dataFolder, type Profile } from './profile.ts'

async function partitionFolder(profile: Profile, { table, partition = [] }: Leftover): Promise<string | undefined> {
  const { GetPartitionCommand, GlueClient } = await import('@aws-sdk/client-glue')
  const wanted = { DatabaseName: table.schema, TableName: table.identifier, PartitionValues: [...partition] }
  try {
    return (await new GlueClient(clientOptions(profile)).send(new GetPartitionCommand(wanted))).Partition?.StorageDescriptor
      ?.Location
  } catch (error) {
    if (error instanceof Error && error.name === 'EntityNotFoundException') return undefined
    throw error
  }
}

/** The folder that a DROP is about to orphan. Nothing outside the profile's data folder is ever deleted. */
export async function orphanedFolder(
  profile: Profile,
  leftover: Leftover,
  tableFolder: string | undefined,
): Promise<string | undefined> {
  const folder = (leftover.partition ? await partitionFolder(profile, leftover) : tableFolder)?.replace(/\/*$/, '/')
  const root = dataFolder(profile)
  if (folder === undefined || (folder.startsWith(root) && folder !== root)) return folder
  if (!leftover.partition) return undefined
  const message = `insert_overwrite would have to delete ${folder}, which is outside ${root}.`
  throw new DvtError({ code: 'DVT401', message, fix: 'Run the model once with --full-refresh, or set s3_data_dir.' })
}

export async function deleteFolder(profile: Profile, folder: string): Promise<void> {
  const { DeleteObjectsCommand, paginateListObjectsV2, S3Client } = await import('@aws-sdk/client-s3')
  const client = new S3Client(clientOptions(profile))
  const [, Bucket, Prefix] = /^s3:\/\/([^/]+)\/(.+)$/s.exec(folder) ?? []
  for await (const { Contents = [] } of paginateListObjectsV2({ client }, { Bucket, Prefix })) {
    if (Contents.length === 0) continue
    const { Errors = [] } = await client.send(
      new DeleteObjectsCommand({ Bucket, Delete: { Objects: Contents.map(({ Key }) => ({ Key })), Quiet: true } }),
    )
    if (Errors[0]) throw new Error(`${Errors[0].Code}: ${Errors[0].Key} could not be deleted.`)
  }
}
