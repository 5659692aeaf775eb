import { z } from '@dvt/adapter-sdk'

const path = z
  .string()
  .min(1)
  .refine(
    (text) => !/^(file:)?:memory:/.test(text),
    'sqlite: :memory: is not supported, since each connection would get its own database',
  )

export const profile = z
  .object({
    database: z
      .string()
      .optional()
      .describe('A name for logs. It is a path only without schemas_and_paths and schema_directory.'),
    schema: z.string().min(1).default('main').describe('The schema that models are built in.'),
    schemas_and_paths: z.record(z.string(), path).optional().describe("Each schema's file."),
    schema_directory: path.optional().describe('A folder in which each <name>.db is the schema <name>.'),
    extensions: z.array(z.string()).default([]).describe('Libraries that are loaded on every connection.'),
    timeout: z.coerce
      .number()
      .min(0)
      .max(2_000_000)
      .default(30)
      .describe('Seconds to wait for a file that another program has locked.'),
  })
  .superRefine(({ database, schemas_and_paths = {}, schema_directory }, context) => {
    if (Object.keys(schemas_and_paths).length > 0 || schema_directory) return
    const message = database
      ? path.safeParse(database).error?.issues[0]?.message
      : 'sqlite: missing database path — set schemas_and_paths, schema_directory, or database'
    if (message) context.addIssue({ code: 'custom', message })
  })

export type SqliteProfile = z.infer<typeof profile>
