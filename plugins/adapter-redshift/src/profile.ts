import { sslModes } from '@dvt/adapter-kit'
import { secret, z } from '@dvt/adapter-sdk'

const text = z.union([z.string(), z.number().transform(String)])
const flag = z.union([z.boolean(), z.stringbool()])

export const profile = z
  .object({
    host: text.describe("The cluster's or workgroup's endpoint."),
    port: z.coerce.number().int().min(1).max(65535).default(5439).describe("The server's port."),
    user: text.optional().describe('The user to sign in as. Not needed with iam_role, or with iam on Serverless.'),
    password: secret(text.optional().describe('For the method database.')),
    database: text.describe('The database to connect to.'),
    schema: text.describe('Where models land.'),
    stage: z.string().optional().describe("An s3 output in the cluster's region, for s3_copy."),
    copy_iam_role: z
      .string()
      .optional()
      .describe("The role that COPY takes. Default: the stage's keys, else the cluster's default role."),
    method: z.enum(['database', 'iam', 'iam_role']).default('database').describe('How to sign in.'),
    cluster_id: z.string().optional().describe('For IAM. Default: the first label of host.'),
    region: z.string().optional().describe("For IAM. Default: from host, else the AWS SDK's setting."),
    is_serverless: flag.optional().describe('For IAM. Default: from host.'),
    serverless_work_group: z.string().optional().describe('For IAM. Default: the first label of host.'),
    iam_profile: z.string().optional().describe('A profile in ~/.aws.'),
    access_key_id: secret(z.string().optional().describe("Default: the AWS SDK's credential chain.")),
    secret_access_key: secret(z.string().optional().describe('Goes with access_key_id.')),
    autocreate: flag.default(false).describe('With iam, creates the user if it is missing.'),
    db_groups: z.array(z.string()).default([]).describe('With iam, groups that the user joins for the session.'),
    role: text.optional().describe('A role to take after signing in.'),
    connect_timeout: z.coerce.number().min(0).default(30).describe('Seconds to wait for a connection; 0 waits for ever.'),
    sslmode: z.enum(sslModes).default('prefer').describe('As in libpq.'),
    sslrootcert: z.string().optional().describe("The authority's certificate file, or 'system'."),
  })
  .refine(
    (output) => output.method !== 'database' || (output.user && output.password !== undefined),
    'set user and password, or another method',
  )
  .refine(
    (output) => !output.access_key_id === !output.secret_access_key,
    'set both access_key_id and secret_access_key, or neither',
  )

export type Profile = z.infer<typeof profile>

export const address = ({ host, port, database }: Profile): string => `${host}:${port}/${database}`
