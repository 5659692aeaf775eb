import type { z } from 'zod'

import type { Verification } from './adapter.ts'

/** Keys are relative to the connection's root, with `/` between parts. Core never passes one that leaves the root. */
export interface StoredFile {
  readonly key: string
  readonly bytes: number
  readonly modifiedMs: number
}

export interface FileStore {
  /** Every file whose key starts with `prefix`, through all pages. */
  list(prefix: string): AsyncIterable<StoredFile>
  /** `end` is exclusive. */
  get(key: string, range?: { readonly start: number; readonly end: number }): AsyncIterable<Uint8Array>
  /** The file appears whole or not at all. With `ifAbsent`, resolves to false, writing nothing, if the key is taken. */
  put(key: string, content: AsyncIterable<Uint8Array>, options?: { readonly ifAbsent?: boolean }): Promise<boolean>
  /** Does nothing if the file is missing. */
  delete(key: string): Promise<void>
  /** As other programs name the file: `s3://bucket/prefix/key`. */
  address(key: string): string
  close(): Promise<void>
}

export interface Storage<Profile = unknown> {
  readonly kind: 'storage'
  readonly type: string
  readonly profile: z.ZodType<Profile>
  readonly aliases?: Readonly<Record<string, string>>
  /** Names the root, without secrets. */
  address(profile: Profile, projectDir: string): string
  readonly verification: Verification
  /** The only code that imports the SDK, and it does so lazily. */
  connect(profile: Profile, context: { readonly projectDir: string }): Promise<FileStore>
}

/** A storage plugin's default export. */
export function defineStorage<Profile>(storage: Omit<Storage<Profile>, 'kind'>): Storage<Profile> {
  return { kind: 'storage', ...storage }
}
