import { type DvtError, engineError } from '@dvt/adapter-sdk'

import type { Failure } from './worker.ts'

export const busyCode = 5

/** `files` says which files the connection has open, as SQLite's messages do not. */
export function sqliteError({ message, code }: Failure, files: readonly string[]): DvtError {
  const placed = `${message} (${files.join(', ')})`
  switch (code) {
    case busyCode:
    case 6:
      return engineError('busy', placed, { fix: "Close the other program's transaction, or raise this output's timeout." })
    case 3:
    case 8:
      return engineError('permission', placed, { fix: 'Make the file and its folder writable.' })
    case 10:
    case 13:
      return engineError('connection-lost', placed, {
        fix: 'Free space on the disk of the database and of the temporary folder (SQLITE_TMPDIR).',
        transient: false,
      })
    case 11:
    case 14:
    case 26:
      return engineError('unreachable', placed, {
        fix: 'Check that the path in profiles.yml names a SQLite database that you can open.',
        transient: false,
      })
    default:
      if (/no such (table|view)/.test(message)) return engineError('missing-relation', message)
      if (/no such column|has no column named/.test(message)) return engineError('missing-column', message)
      return engineError('sql', message)
  }
}
