import { prefixField, secret, storageFields, z } from '@dvt/adapter-sdk'

export const profile = z
  .object({
    bucket: z
      .string()
      .regex(/^[\w.-]+$/, 'a bucket name has no s3:// and no slash; put folders in prefix')
      .describe("The bucket's name."),
    prefix: prefixField,
    region: z.string().optional().describe("Default: the AWS SDK's own setting, else us-east-1."),
    endpoint: z
      .url({ protocol: /^https?$/ })
      .optional()
      .describe('The URL of an S3-compatible server.'),
    url_style: z.enum(['path', 'vhost']).optional().describe('Default: path with an endpoint, else vhost.'),
    access_key_id: secret(z.string().optional().describe("Default: the AWS SDK's credential chain.")),
    secret_access_key: secret(z.string().optional().describe('Goes with access_key_id.')),
    session_token: secret(z.string().optional().describe('For temporary keys.')),
    aws_profile: z.string().optional().describe('A profile in ~/.aws to take credentials from.'),
    server_side_encryption: z.enum(['AES256', 'aws:kms', 'aws:kms:dsse']).optional().describe("Default: the bucket's setting."),
    kms_key_id: z.string().optional().describe('The key for aws:kms.'),
    retries: z.coerce.number().int().min(0).default(4).describe('Further attempts at a request that fails.'),
    ...storageFields,
  })
  .refine(
    (output) => (output.access_key_id === undefined) === (output.secret_access_key === undefined),
    'set both access_key_id and secret_access_key, or neither',
  )

export type S3Profile = z.infer<typeof profile>
