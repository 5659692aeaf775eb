import type { Adapter, Connection, FileStore, Storage } from '@dvt/adapter-sdk'

/** A connection to an engine, with its pool of sessions. */
export interface EngineHandle {
  readonly kind: 'engine'
  /** The output's name in profiles.yml. */
  readonly name: string
  readonly adapter: Adapter
  /** Validated by `adapter.profile`. */
  readonly profile: unknown
  readonly address: string
  /** The profile's `load_method`. */
  readonly loadMethod?: string
  /**
   * Lends a session, waiting for one if need be. `write` on a `read_only` output is DVT106. A session whose work rejected with a lost
   * connection or a cancellation is not lent again. The lane never asks for one session while it holds another.
   */
  use<T>(access: 'read' | 'write', work: (session: Connection) => Promise<T>): Promise<T>
  /** A session outside the pool, which the caller closes. The lane keeps its locks on one, where the engine has `tryLock`. */
  open(): Promise<Connection>
}

export interface StorageHandle {
  readonly kind: 'storage'
  readonly name: string
  readonly storage: Storage
  readonly profile: unknown
  readonly address: string
  /** The same store on every call. `write` on a `read_only` output is DVT106. */
  store(access: 'read' | 'write'): Promise<FileStore>
}

export type ConnectionHandle = EngineHandle | StorageHandle
