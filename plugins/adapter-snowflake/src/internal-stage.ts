import { sep } from 'node:path'

import { engineError, type LoadRoute } from '@dvt/adapter-sdk'

import type { SnowflakeConnection } from './connection.ts'
import { copyFiles, maxFileBytes, stagedField, stagedValue, withStage } from './copy.ts'
import { snowflakeString } from './literals.ts'
import type { Profile } from './profile.ts'

export const internalStage: LoadRoute<Profile, SnowflakeConnection> = {
  name: 'internal_stage',
  load: (context) =>
    withStage(context, '', async (stage) => {
      for await (const { path } of context.data.parquet({ encode: stagedValue, maxFileBytes })) {
        context.signal.throwIfAborted()
        const file = snowflakeString(`file://${path.replaceAll(sep, '/')}`)
        // A PUT that skips or fails a file still succeeds as a statement.
        const outcome = (await context.connection.put(`PUT ${file} ${stage} AUTO_COMPRESS = FALSE OVERWRITE = TRUE`)).join(', ')
        if (outcome !== 'UPLOADED') throw engineError('connection-lost', `A file was not uploaded to the stage: ${outcome}`)
      }
      return copyFiles(context, stage, context.columns.map(stagedField))
    }),
}
