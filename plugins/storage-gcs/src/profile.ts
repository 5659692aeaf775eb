import { prefixField, secret, storageFields, z } from '@dvt/adapter-sdk'

export const profile = z.object({
  bucket: z
    .string()
    .regex(/^[\w.-]+$/, 'a bucket name has no gs:// and no slash; put folders in prefix')
    .describe("The bucket's name."),
  prefix: prefixField,
  project: z.string().optional().describe("The project's id. Default: that of the credentials."),
  keyfile: z.string().optional().describe("A service account's key file. Default: Application Default Credentials."),
  keyfile_json: secret(z.record(z.string(), z.string()).optional().describe("A service account's key, written out.")),
  token: secret(z.string().optional().describe('An OAuth access token.')),
  endpoint: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('A private endpoint or an emulator.'),
  retries: z.coerce.number().int().min(0).default(3).describe('Further attempts at a request that fails.'),
  ...storageFields,
})

export type GcsProfile = z.infer<typeof profile>
