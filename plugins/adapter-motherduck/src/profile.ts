import { secret, z } from '@dvt/adapter-sdk'

const path = z
  .string()
  .regex(/^(md|motherduck):[^?]+$/, 'write md:<database>, with the token in token and other options in config_options')
const settings = z.record(z.string().regex(/^\w+$/), z.union([z.string(), z.number(), z.boolean()]).transform(String))

export const profile = z
  .object({
    path: path.describe('md: and the name of a database that exists.'),
    token: secret(z.string().optional().describe('An access token. Default: the variable motherduck_token.')),
    schema: z.string().default('main').describe('Where models land.'),
    settings: settings.default({}).describe('Set on every session.'),
    config_options: settings.default({}).describe('Given to the local DuckDB when it starts.'),
  })
  .transform((fields) => ({ ...fields, database: fields.path.replace(/^\w+:/, '') }))

export type Profile = z.infer<typeof profile>
