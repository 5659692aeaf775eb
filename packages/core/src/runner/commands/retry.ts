import { resolve } from 'node:path'

import { DvtError, z } from '@dvt/adapter-sdk'
import { readState } from '@dvt/project'

import { mask, type PluginLookup } from '../../connections/index.ts'
import { optionsFromArguments } from '../arguments.ts'
import { withInvocation } from '../invocation.ts'
import { withOpening } from '../opening.ts'
import type { CommandOptions } from '../options.ts'
import type { RunSummary } from '../results.ts'
import { build } from './build.ts'
import { compile } from './compile.ts'
import { load } from './load.ts'
import { runOperation } from './operation.ts'

const earlierRun = z.object({
  args: z.looseObject({
    which: z.enum(['run', 'seed', 'snapshot', 'test', 'build', 'compile', 'load', 'run-operation']),
    macro: z.string().default(''),
  }),
  results: z.array(
    z.object({
      unique_id: z.string(),
      status: z.string(),
      batch_results: z.object({ failed: z.array(z.array(z.string())) }).nullish(),
    }),
  ),
})

const unfinished: ReadonlySet<string> = new Set(['error', 'fail', 'skipped', 'runtime error', 'partial success'])

/** Runs the last command again, with its flags, on the nodes that failed or were skipped. `state` is where its results are. */
export async function retry(findPlugin: PluginLookup, given: CommandOptions): Promise<RunSummary> {
  const { state: folder, ...overrides } = given
  const recorded = await withOpening('retry', { ...given, onEvent: undefined }, async ({ config }) => {
    const path = folder === undefined ? config.targetPath : resolve(config.root, folder)
    const parsed = earlierRun.safeParse(readState(path).runResults)
    if (parsed.success) return { projectDir: config.root, ...parsed.data }
    throw new DvtError({
      code: 'DVT504',
      message: `${path} holds no run_results.json of a command that can be retried.`,
      fix: 'Run the command itself, or give --state the folder that holds its results.',
    })
  })

  const { projectDir, args, results } = recorded
  const { which, macro } = args
  if (given.vars === undefined && JSON.stringify(args['vars'] ?? {}).includes(mask)) {
    throw new DvtError({
      code: 'DVT504',
      message: "The last command's --vars held a secret, which was not recorded.",
      fix: 'Give --vars again.',
    })
  }
  const only = results.filter(({ status }) => unfinished.has(status)).map((result) => result.unique_id)
  const set = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined))
  const failedBatches = Object.fromEntries(
    results.map((result) => [result.unique_id, result.batch_results?.failed ?? []]).filter(([, failed]) => failed?.length),
  )
  const options = { ...optionsFromArguments(args), ...set, projectDir, failedBatches }
  if (which === 'run-operation' && only.length > 0) return withInvocation(findPlugin, which, { ...options, macro }, runOperation)
  return withInvocation(findPlugin, which, options, (invocation) => {
    if (which === 'compile') return compile(invocation, only)
    if (which === 'load') return load(invocation, only)
    return build(invocation, which === 'run-operation' ? 'run' : which, only)
  })
}
