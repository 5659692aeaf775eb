import { Readable } from 'node:stream'

import { DeleteObjectCommand, GetObjectCommand, paginateListObjectsV2, type S3ServiceException } from '@aws-sdk/client-s3'
import { Upload } from '@aws-sdk/lib-storage'
import { engineError, type FileStore, storageError } from '@dvt/adapter-sdk'

import { openClient } from './client.ts'
import type { S3Profile } from './profile.ts'

const partBytes = 8 * 1024 * 1024
const mostParts = 10_000

const statusOf = (error: unknown): number | undefined => (error as Partial<S3ServiceException>).$metadata?.httpStatusCode

export async function bucketStore(profile: S3Profile): Promise<FileStore> {
  const { bucket: Bucket, prefix } = profile
  const client = await openClient(profile)
  const address = (key: string): string => `s3://${Bucket}/${prefix}${key}`

  function failure(key: string, cause: unknown): Error {
    if (cause instanceof Error && cause.name === 'CredentialsProviderError') {
      const fix = 'Set access_key_id and secret_access_key in profiles.yml, or sign in with the AWS command line.'
      return engineError('authentication', `${address(key)}: ${cause.message}`, { cause, fix })
    }
    return storageError(address(key), statusOf(cause), cause)
  }

  return {
    async *list(start) {
      try {
        for await (const { Contents = [] } of paginateListObjectsV2({ client }, { Bucket, Prefix: prefix + start })) {
          for (const { Key, Size = 0, LastModified } of Contents) {
            // Consoles make an empty object to stand for a folder.
            if (Key && !Key.endsWith('/')) yield { key: Key.slice(prefix.length), bytes: Size, modifiedMs: Number(LastModified) }
          }
        }
      } catch (error) {
        throw failure(start, error)
      }
    },
    async *get(key, range) {
      try {
        const Range = range && `bytes=${range.start}-${range.end - 1}`
        const { Body } = await client.send(new GetObjectCommand({ Bucket, Key: prefix + key, Range }))
        yield* Body as Readable
      } catch (error) {
        throw failure(key, error)
      }
    },
    async put(key, content, { ifAbsent, bytes = 0 } = {}) {
      const params = {
        Bucket,
        Key: prefix + key,
        Body: Readable.from(content, { objectMode: false }),
        ServerSideEncryption: profile.server_side_encryption,
        SSEKMSKeyId: profile.kms_key_id,
        ...(ifAbsent && { IfNoneMatch: '*' }),
      }
      try {
        await new Upload({ client, params, partSize: Math.max(partBytes, Math.ceil(bytes / mostParts)) }).done()
        return true
      } catch (error) {
        // 409 means that another conditional write to the key was under way.
        if (ifAbsent && (statusOf(error) === 412 || statusOf(error) === 409)) return false
        throw failure(key, error)
      }
    },
    async delete(key) {
      await client.send(new DeleteObjectCommand({ Bucket, Key: prefix + key })).catch((error: unknown) => {
        if (statusOf(error) !== 404) throw failure(key, error)
      })
    },
    address,
    close: () => Promise.resolve(client.destroy()),
  }
}
