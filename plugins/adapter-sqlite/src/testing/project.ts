import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

import { DatabaseSync } from '@photostructure/sqlite'
import { onTestFinished } from 'vitest'

import sqlite from '../index.ts'

/** An empty project folder. It is removed when the test ends, after its connections are closed. */
export function project() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'dvt-sqlite-')))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return {
    folder,
    /** Opens a file without the adapter, as another program would. */
    open(file: string) {
      mkdirSync(dirname(join(folder, file)), { recursive: true })
      const database = new DatabaseSync(join(folder, file))
      onTestFinished(() => database.close())
      return database
    },
    async connect(fields: object, access: 'read' | 'write' = 'write') {
      const connection = await sqlite.connect(sqlite.profile.parse(fields), {
        name: 'shop',
        projectDir: folder,
        access,
        duckdb: () => Promise.reject(new Error('not lent')),
      })
      onTestFinished(() => connection.close())
      return connection
    },
  }
}
