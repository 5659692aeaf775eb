import { homedir, tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'

export const isRoot: boolean = process.getuid?.() === 0

/** Installed servers, kept between runs. Root's home is closed to the unprivileged user that some servers must run as. */
export const programsFolder: string =
  process.env.DVT_TEST_PROGRAMS ?? join(isRoot ? '/var/cache' : join(homedir(), '.cache'), 'dvt-test-engines')

/** The data, log and record of each running server. Short, because socket paths are. */
export const serversFolder: string = join(tmpdir(), `dvt-engines-${userInfo().uid}`)
