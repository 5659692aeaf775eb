import { z } from '@dvt/adapter-sdk'

// Wrap each credential in the SDK's `secret`, and dvt keeps it out of every log: `password: secret(z.string().describe('…'))`.
export const profile = z.object({
  path: z.string().min(1).describe('The database file.'),
  schema: z.string().default('main').describe('Where models land.'),
})

export type Profile = z.infer<typeof profile>
