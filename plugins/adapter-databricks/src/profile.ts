import { secret, z } from '@dvt/adapter-sdk'

const text = z.union([z.string(), z.number().transform(String), z.boolean().transform(String)])

export const profile = z
  .object({
    host: z
      .string()
      .min(1)
      .transform((host) => host.replace(/^https:\/\/|\/+$/g, ''))
      .describe("The workspace's host name."),
    port: z.coerce.number().int().min(1).max(65535).default(443).describe("The workspace's port."),
    http_path: z.string().min(1).describe("The SQL warehouse's or cluster's HTTP path."),
    database: z.string().min(1).default('hive_metastore').describe('The catalog that models are built in.'),
    schema: z.string().min(1).describe('The schema that models are built in.'),
    token: secret(z.string().optional().describe('An access token.')),
    auth_type: z.literal('oauth').optional().describe('OAuth: as a service principal if there is a secret, else in a browser.'),
    client_id: z.string().optional().describe("The service principal's or OAuth application's id."),
    client_secret: secret(z.string().optional().describe("The service principal's Databricks secret.")),
    azure_client_id: z.string().optional().describe("An Entra ID service principal's id."),
    azure_client_secret: secret(z.string().optional().describe("That service principal's secret.")),
    azure_tenant_id: z.string().optional().describe("That service principal's tenant."),
    session_properties: z.record(z.string(), text).default({}).describe('Settings for each session.'),
    connect_retries: z.coerce.number().int().min(0).default(1).describe('Further attempts to open a session.'),
    connect_timeout: z.coerce.number().nonnegative().max(3600).default(5).describe('Seconds between those attempts.'),
    connect_max_idle: z.coerce.number().optional().describe('Accepted for dbt.'),
    retry_all: z.union([z.boolean(), z.stringbool()]).optional().describe('Accepted for dbt.'),
    ssl_ca: z.string().optional().describe('A PEM file of further authorities to trust.'),
    volume: z
      .string()
      .regex(
        /^(?:\/Volumes(?:\/[^/]+){3,}\/?|[^./]+(?:\.[^./]+){0,2})$/,
        'must be catalog.schema.volume, or a path under /Volumes',
      )
      .optional()
      .describe('The Unity Catalog volume that loads pass through.'),
  })
  .refine((fields) => fields.token ?? fields.auth_type ?? fields.client_secret ?? fields.azure_client_secret, {
    path: ['token'],
    message: 'is required, unless auth_type is oauth',
  })

export type Profile = z.infer<typeof profile>

/** A volume's name may leave out the profile's own catalog and schema. */
export function volumePath({ volume = '', database, schema }: Profile): string {
  if (volume.startsWith('/')) return volume.replace(/\/$/, '')
  const parts = volume.split('.')
  return ['/Volumes', ...[database, schema].slice(0, 3 - parts.length), ...parts].join('/')
}
