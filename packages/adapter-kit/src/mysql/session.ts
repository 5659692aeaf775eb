import type { ConnectContext } from '@dvt/adapter-sdk'

import type { MysqlProfile } from './profile.ts'

/** Modes that change what a literal or a stored value means. The server's others are kept, as they are under dbt. */
const unsafeModes = new Set(['NO_BACKSLASH_ESCAPES', 'PAD_CHAR_TO_FULL_LENGTH', 'EMPTY_STRING_IS_NULL'])

/** Without these, a value that does not fit is cut to size, and a 0 in an AUTO_INCREMENT column is replaced. */
const neededModes = ['STRICT_ALL_TABLES', 'NO_AUTO_VALUE_ON_ZERO']

/** A slow target pauses a read, and a slow model pauses a load, for far longer than the defaults of 60 and 30 seconds. */
const patienceSeconds = 8 * 3600

/** The statements that make a session behave alike whatever the server's defaults are. */
export function pinSession(profile: MysqlProfile, access: ConnectContext['access'], serverModes: string): string {
  const modes = new Set([...serverModes.split(',').filter((mode) => mode && !unsafeModes.has(mode)), ...neededModes])
  const collate = profile.collation?.startsWith('utf8mb4_') ? ` COLLATE ${profile.collation}` : ''
  const settings = [
    `sql_mode = '${[...modes].join(',')}'`,
    "time_zone = '+00:00'",
    'autocommit = 1',
    'sql_select_limit = 18446744073709551615',
    'sql_safe_updates = 0',
    'sql_auto_is_null = 0',
    // A decimal that is rounded on its way in raises only a note.
    'sql_notes = 1',
    'group_concat_max_len = 1073741824',
    `net_read_timeout = ${patienceSeconds}`,
    `net_write_timeout = ${patienceSeconds}`,
    `wait_timeout = ${patienceSeconds}`,
    `lock_wait_timeout = ${Math.ceil(profile.lock_timeout)}`,
  ]
  return [
    `SET NAMES utf8mb4${collate}`,
    `SET SESSION ${settings.join(', ')}`,
    ...(access === 'read' ? ['SET SESSION TRANSACTION READ ONLY'] : []),
  ].join('; ')
}
