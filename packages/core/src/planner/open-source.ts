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
      return (await import('../formats/file-source.ts')).fileSource(input, connection, job)
  }
}
