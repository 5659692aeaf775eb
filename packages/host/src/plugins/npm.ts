import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'

import { DvtError } from '@dvt/adapter-sdk'
import { x } from 'tinyexec'

/** dvt owns no name on any registry, so whatever answered to one of these would be a stranger's code. */
export function isOwnName(name: string): boolean {
  return name === 'dvt' || name.startsWith('@dvt/')
}

// Each undoes a setting that the user's npmrc, or an `npm run` around dvt, may have made.
const settings = [
  '--global=false',
  '--location=project',
  '--workspaces=false',
  '--dry-run=false',
  '--package-lock-only=false',
  '--install-strategy=hoisted',
  '--ignore-scripts',
  '--no-audit',
  '--no-fund',
  '--no-update-notifier',
  '--loglevel=error',
  // Not a URL, so npm fails at once where it would have asked for a package of dvt's scope.
  '--@dvt:registry=none',
]

export interface NpmRequest {
  /** An empty folder, which becomes the package that npm works on. */
  readonly folder: string
  readonly manifest?: object
  /** What is being installed, for an error. */
  readonly label: string
  readonly signal?: AbortSignal
}

/** Runs the user's own npm, so that their registry, credentials and proxy apply. No package's scripts are run. */
export async function npm(args: readonly string[], { folder, manifest, label, signal }: NpmRequest): Promise<void> {
  await writeFile(join(folder, 'package.json'), JSON.stringify({ private: true, ...manifest }))
  const failure = (reason: string, fix: string): DvtError =>
    new DvtError({ code: 'DVT122', message: `${label} could not be installed: ${reason}`, fix })
  let result
  try {
    result = await x('npm', [...args, ...settings], { signal, nodePath: false, nodeOptions: { cwd: folder } })
  } catch (error) {
    if (signal?.aborted) throw failure('it was interrupted.', 'Run again.')
    throw failure(`npm did not start (${String(error)}).`, 'Put npm, which comes with Node.js, on the PATH.')
  }
  if (signal?.aborted) throw failure('it was interrupted.', 'Run again.')
  if (result.exitCode === 0) return
  if (result.stderr.trim() === '') throw failure('npm stopped without saying why.', 'Run again.')
  const lines = result.stderr.split(/\r?\n/).map((line) => line.replace(/^npm (?:error|ERR!)/, '').trim())
  if (result.stderr.includes('ERR_INVALID_URL')) {
    throw failure(
      "it depends on one of dvt's own packages, or else npm's registry is not a URL.",
      'Check `npm config get registry`, then ask its author to depend on @dvt/adapter-sdk alone.',
    )
  }
  const reason = `npm says\n${lines.filter(Boolean).slice(0, 8).join('\n')}`
  throw failure(reason, "Check the name and version, the network, and npm's registry settings.")
}
