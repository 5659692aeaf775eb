import type { Command } from './commands.ts'
import type { ProgramSource } from './programs.ts'

/** A server that is starting or running. */
export interface Instance {
  /** The folder that the programs were installed in. Absent when the server is a container. */
  readonly programs?: string
  /** An empty folder for its data, removed when it stops. */
  readonly folder: string
  readonly port: number
}

export interface StartOptions {
  /** Added to the server's command line. */
  readonly args?: readonly string[]
  /** Serve TLS, with a certificate for `localhost` from an authority made for this server. */
  readonly tls?: boolean
}

export interface Certificates {
  readonly authority: string
  readonly certificate: string
  readonly key: string
}

export interface Launch extends Instance {
  readonly programs: string
  readonly args: readonly string[]
  readonly certificates?: Certificates
}

/** How to get, start and talk to one kind of server. */
export interface Recipe {
  /** Tried in order. */
  readonly sources: readonly ProgramSource[]
  /** Its service in docker/compose.yml, used when no source can be. */
  readonly container?: { readonly service: string; readonly port: number }
  /** Left out of `npm test`. Default: false. */
  readonly heavy?: boolean
  /** Prepares the data folder, and gives the command that runs the server in the foreground on 127.0.0.1. */
  prepare(launch: Launch): Promise<Command>
  /** Rejects until the server answers. Default: `sql` of `select 1`. */
  ready?(instance: Instance): Promise<unknown>
  /** Runs SQL without dvt. Resolves to a line for each row, with tabs between values and `NULL` for null. */
  sql(instance: Instance, text: string, database?: string): Promise<string>
  /** A database, schema or bucket: whatever keeps one test apart from others. */
  createDatabase(instance: Instance, name: string): Promise<unknown>
  dropDatabase(instance: Instance, name: string): Promise<unknown>
  /** The output for profiles.yml. */
  profile(instance: Instance, database: string): Profile
}

export type Profile = Readonly<Record<string, unknown>> & { readonly type: string }
