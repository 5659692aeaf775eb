import { DvtError } from '@dvt/adapter-sdk'
import { isTruthy } from '@dvt/jinja'
import type { ManifestNode } from '@dvt/project'

import type { Outcome } from '../api.ts'
import type { Batch, Context } from '../context/context.ts'
import { batchesOf } from './batches.ts'
import { runNode } from './run-node.ts'

export function isMicrobatch({ config, engine }: Context): boolean {
  return (
    config['materialized'] === 'incremental' &&
    config['incremental_strategy'] === 'microbatch' &&
    engine.incremental.native.kind === 'strategies'
  )
}

function bounds({ start, end }: Batch): string[] {
  return [start, end].map((bound) => `${bound.replace(' ', 'T')}+00:00`)
}

/** Each batch is its own transaction. One that fails does not stop the rest, unless it is the first. */
export async function runBatches(context: Context, node: ManifestNode): Promise<Outcome> {
  const batches = batchesOf(context, isTruthy(await context.call('is_incremental')))
  const [successful, failed, errors]: [string[][], string[][], DvtError[]] = [[], [], []]
  let rows = 0
  for (const batch of batches) {
    try {
      const { adapterResponse } = await runNode(context.derive({ batch }), node)
      rows += Number(adapterResponse['rows_affected'] ?? 0)
      successful.push(bounds(batch))
      context.log('debug', `Built batch ${batch.id} of ${node.name}.`)
    } catch (error) {
      if (batch.first || !(error instanceof DvtError) || context.setting.venue?.signal?.aborted) throw error
      failed.push(bounds(batch))
      errors.push(error)
    }
    await context.database.end()
  }
  const message = `${successful.length} of ${batches.length} batches built`
  const status = failed.length > 0 ? 'partial success' : 'success'
  return {
    status,
    message,
    failures: failed.length,
    adapterResponse: { _message: message, rows_affected: rows },
    batches: { successful, failed, errors },
  }
}
