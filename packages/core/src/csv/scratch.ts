import type { Row } from '@dvt/adapter-sdk'

/** What reading a file needs of a node's DuckDB. */
export interface Scratch {
  run(sql: string): Promise<unknown>
  rows(sql: string): Promise<readonly Row[]>
  /** A new path, removed with the node's other files. */
  file(extension: string): string
}
