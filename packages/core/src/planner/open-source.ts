import { DvtError } from '@dvt/adapter-sdk'

import { cachedSource } from '../cache/cached-source.ts'
import type { Job } from '../lane/job.ts'
import type { Input } from '../lane/requests.ts'
import { engineSource } from './engine-source.ts'
import type { Source } from './source.ts'

export async function openSource(input: Input, job: Job): Promise<Source> {
  const { connection } = input
  switch (connection.kind) {
    case 'engine': {
      const source = await engineSource(input, connection, job)
      return input.cache && job.run.options.cache !== false ? cachedSource(source, input.cache, job) : source
    }
    case 'storage':
      throw filesUnsupported(connection.name)
  }
}

export function filesUnsupported(connection: string): DvtError {
  const message = `Connection '${connection}' holds files, which this version cannot read or write.`
  return new DvtError({ code: 'DVT030', message, fix: 'Use an output whose type is a database.', place: { connection } })
}
