import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'

import { BlobServiceClient, type RestError, StorageSharedKeyCredential } from '@azure/storage-blob'
import { engineError, type FileStore, storageError } from '@dvt/adapter-sdk'

import { address as rootAddress, type AzureProfile } from './profile.ts'

const blockBytes = 8 * 1024 * 1024
const mostBlocks = 50_000

const statusOf = (error: unknown): number | undefined => (error as Partial<RestError>).statusCode

async function openService(profile: AzureProfile): Promise<BlobServiceClient> {
  const { account_name: account = '', tenant_id: tenant = '', client_id: client = '' } = profile
  const options = { retryOptions: { maxTries: profile.retries + 1, retryDelayInMs: 500 } }
  const url = profile.endpoint ?? `https://${account}.blob.core.windows.net`
  if (profile.connection_string) return BlobServiceClient.fromConnectionString(profile.connection_string, options)
  if (profile.account_key)
    return new BlobServiceClient(url, new StorageSharedKeyCredential(account, profile.account_key), options)
  if (profile.sas_token) return new BlobServiceClient(`${url}?${profile.sas_token.replace(/^\?/, '')}`, undefined, options)
  const { ClientSecretCredential, DefaultAzureCredential } = await import('@azure/identity')
  const credential = profile.client_secret
    ? new ClientSecretCredential(tenant, client, profile.client_secret)
    : new DefaultAzureCredential()
  return new BlobServiceClient(url, credential, options)
}

export async function containerStore(profile: AzureProfile): Promise<FileStore> {
  const { prefix } = profile
  const container = (await openService(profile)).getContainerClient(profile.container)
  const address = (key: string): string => rootAddress(profile) + key

  function failure(key: string, cause: unknown): Error {
    if (cause instanceof Error && /Authentication|CredentialUnavailable/.test(cause.name)) {
      const fix = 'Set account_key, sas_token or a service principal in profiles.yml, or sign in with the Azure command line.'
      return engineError('authentication', `${address(key)}: ${cause.message.split('\n')[0]}`, { cause, fix })
    }
    return storageError(address(key), statusOf(cause), cause)
  }

  return {
    async *list(start) {
      try {
        for await (const { name, properties, metadata } of container.listBlobsFlat({
          prefix: prefix + start,
          includeMetadata: true,
        })) {
          // An account with a hierarchical namespace lists its folders as blobs.
          if (metadata?.['hdi_isfolder'] === 'true' || name.endsWith('/')) continue
          yield {
            key: name.slice(prefix.length),
            bytes: properties.contentLength ?? 0,
            modifiedMs: Number(properties.lastModified),
          }
        }
      } catch (error) {
        throw failure(start, error)
      }
    },
    async *get(key, range) {
      try {
        const blob = container.getBlobClient(prefix + key)
        const { readableStreamBody } = await blob.download(range?.start, range && range.end - range.start, {
          maxRetryRequests: profile.retries,
        })
        yield* readableStreamBody as Readable
      } catch (error) {
        throw failure(key, error)
      }
    },
    async put(key, content, { ifAbsent, bytes = 0 } = {}) {
      const blob = container.getBlockBlobClient(prefix + key)
      const options = ifAbsent ? { conditions: { ifNoneMatch: '*' } } : {}
      const size = Math.max(blockBytes, Math.ceil(bytes / mostBlocks))
      try {
        // A commit of blocks discards those of a racing writer, so a conditional write, which is small, is one request.
        const whole = ifAbsent ? await buffer(content) : undefined
        await (whole
          ? blob.upload(whole, whole.length, options)
          : blob.uploadStream(Readable.from(content, { objectMode: false }), size, 4))
        return true
      } catch (error) {
        if (ifAbsent && (statusOf(error) === 409 || statusOf(error) === 412)) return false
        throw failure(key, error)
      }
    },
    async delete(key) {
      await container
        .getBlobClient(prefix + key)
        .deleteIfExists()
        .catch((error: unknown) => Promise.reject(failure(key, error)))
    },
    address,
    close: () => Promise.resolve(),
  }
}
