import type { Row } from '@dvt/adapter-sdk'

export interface Workspace {
  run(sql: string): Promise<number>
  rows(sql: string): Promise<readonly Row[]>
  file(extension: string): Promise<string>
}
