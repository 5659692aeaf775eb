import { defineStorage } from '@dvt/adapter-sdk'

import { profile } from './profile.ts'

export default defineStorage({
  type: 'gcs',
  profile,
  aliases: { project_id: 'project' },
  address: ({ bucket, prefix }) => `gs://${bucket}/${prefix}`,
  verification: 'simulated',
  connect: async (output, { projectDir }) => (await import('./store.ts')).bucketStore(output, projectDir),
})
