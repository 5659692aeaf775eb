import { secret, z } from '@dvt/adapter-sdk'

const folder = z
  .string()
  .regex(/^s3:\/\/[^/]/, 'write s3://bucket/folder/')
  .transform((address) => address.replace(/\/*$/, '/'))

export const profile = z
  .object({
    region_name: z.string().describe('The AWS region.'),
    s3_staging_dir: folder.describe("Where Athena writes queries' results."),
    database: z.string().default('awsdatacatalog').describe('The data catalog.'),
    schema: z.string().describe('The Glue database in which models land.'),
    stage: z.string().optional().describe('An s3 output that Athena can read, for loading.'),
    s3_data_dir: folder.optional().describe("Where tables' files go. Default: tables/ in s3_staging_dir."),
    work_group: z.string().optional().describe('Default: primary.'),
    aws_profile_name: z.string().optional().describe('A profile in ~/.aws.'),
    aws_access_key_id: secret(z.string().optional().describe("Default: the AWS SDK's credential chain.")),
    aws_secret_access_key: secret(z.string().optional().describe('Goes with aws_access_key_id.')),
    aws_session_token: secret(z.string().optional().describe('For temporary keys.')),
    endpoint_url: z.url().optional().describe("Athena's endpoint, if not the region's."),
    poll_interval: z.coerce
      .number()
      .positive()
      .default(1)
      .describe("The longest wait, in seconds, between looks at a query's state."),
    num_retries: z.coerce.number().int().min(0).default(5).describe('Further attempts at a request that is throttled or fails.'),
  })
  .refine(
    (output) => !output.aws_access_key_id === !output.aws_secret_access_key,
    'set both aws_access_key_id and aws_secret_access_key, or neither',
  )

export type Profile = z.infer<typeof profile>

export const dataFolder = (output: Profile): string => output.s3_data_dir ?? `${output.s3_staging_dir}tables/`

export interface ClientOptions {
  readonly region: string
  readonly profile: string | undefined
  readonly maxAttempts: number
  readonly credentials?: { accessKeyId: string; secretAccessKey: string; sessionToken?: string }
}

export function clientOptions(output: Profile): ClientOptions {
  const { aws_access_key_id: accessKeyId, aws_secret_access_key: secretAccessKey, aws_session_token: sessionToken } = output
  const credentials = accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined
  return { region: output.region_name, profile: output.aws_profile_name, maxAttempts: output.num_retries + 1, credentials }
}
