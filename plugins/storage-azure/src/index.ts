import { defineStorage } from '@dvt/adapter-sdk'

import { address, profile } from './profile.ts'

export default defineStorage({
  type: 'azure',
  profile,
  aliases: { account: 'account_name', storage_account: 'account_name', bucket: 'container' },
  address,
  verification: 'real',
  connect: async (output) => (await import('./store.ts')).containerStore(output),
})
