import { execFile } from 'node:child_process'
import { existsSync, realpathSync, rmSync } from 'node:fs'
import { join, sep } from 'node:path'
import { promisify } from 'node:util'

import { fault } from '../faults.ts'
import type { Invocation } from '../project.ts'
import { PROJECT_FILE } from '../settings/package-file.ts'
import type { Requirement } from './packages-file.ts'

const TIMEOUT_MILLISECONDS = 600_000

/** Checks out one revision into `folder`. Returns the package's root and the commit. */
export async function fetchGit(
  { url, revision, subdirectory, label }: Requirement & { kind: 'git' },
  folder: string,
  invocation: Invocation,
): Promise<{ root: string; commit: string }> {
  const failed = (why: string): Error =>
    fault(
      'download',
      `${label} could not be fetched: ${why}`,
      'Check its address and `revision`, your credentials, and that git is installed.',
    )
  // No remote helpers (`ext::` runs a command), no prompts, and links are checked out as plain files.
  const env = {
    ...invocation.env,
    GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh',
    GIT_TERMINAL_PROMPT: '0',
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
  }
  const run = async (...args: string[]): Promise<string> => {
    try {
      const { stdout } = await promisify(execFile)('git', ['-c', 'core.symlinks=false', ...args], {
        cwd: invocation.projectDir,
        env,
        timeout: TIMEOUT_MILLISECONDS,
      })
      return stdout.trim()
    } catch (error) {
      const printed = error instanceof Error && 'stderr' in error ? String(error.stderr).trim() : ''
      throw failed(printed.replaceAll(url, label).replace(/\/\/[^/\s]*@/g, '//') || 'git did not run to its end.')
    }
  }
  const inside = (...args: string[]): Promise<string> =>
    run(`--git-dir=${join(folder, '.git')}`, `--work-tree=${folder}`, ...args)
  if (revision !== null && !/^\w[^\s:]*$/.test(revision)) throw failed(`"${revision}" is not a branch, a tag or a commit.`)

  await run('init', '--quiet', folder)
  await inside('fetch', '--quiet', '--depth=1', '--', url, revision ?? 'HEAD')
  await inside('checkout', '--quiet', '--detach', 'FETCH_HEAD')
  const commit = await inside('rev-parse', 'HEAD')
  rmSync(join(folder, '.git'), { recursive: true })
  const root = join(folder, subdirectory ?? '')
  if (!existsSync(join(root, PROJECT_FILE)) || !`${realpathSync(root)}${sep}`.startsWith(`${realpathSync(folder)}${sep}`)) {
    throw failed(`it has no ${PROJECT_FILE} in ${subdirectory ?? 'its top folder'}.`)
  }
  return { root, commit }
}
