import { homedir } from 'node:os'
import { resolve } from 'node:path'

import { defineStorage, storageFields, z } from '@dvt/adapter-sdk'

import { folderStore } from './store.ts'

const profile = z.object({
  path: z.string().min(1).describe('The folder that everything is under. A relative path starts at the project.'),
  ...storageFields,
})

function address({ path }: z.infer<typeof profile>, projectDir: string): string {
  return resolve(projectDir, path.replace(/^~(?=$|[\\/])/, homedir))
}

export default defineStorage({
  type: 'filesystem',
  profile,
  address,
  verification: 'real',
  connect: (output, { projectDir }) => Promise.resolve(folderStore(address(output, projectDir))),
})
