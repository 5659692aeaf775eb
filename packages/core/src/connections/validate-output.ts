import { DvtError, z } from '@dvt/adapter-sdk'

import type { OutputSettings, Plugin } from './handles.ts'
import type { Redactor } from './redactor.ts'
import { separateSecrets } from './secret-fields.ts'

type Fields = Readonly<Record<string, unknown>>

export interface ValidOutput extends OutputSettings {
  readonly name: string
  readonly profile: Fields
  readonly publicFields: Fields
}

// `env_var` gives text, so numbers and booleans may arrive as text.
const commonFields = z.object({
  threads: z.coerce.number().int().min(1).nullish(),
  read_only: z.union([z.boolean(), z.stringbool()]).nullish(),
  load_method: z.string().nullish(),
  loader_schema: z.string().nullish(),
})

const commonNames: ReadonlySet<string> = new Set(['type', 'connections', ...Object.keys(commonFields.shape)])

export function invalidOutput(name: string, problem: string): DvtError {
  return new DvtError({
    code: 'DVT103',
    message: `Output '${name}' is not valid: ${problem}.`,
    fix: 'Correct that output in profiles.yml.',
    place: { file: 'profiles.yml', connection: name },
  })
}

function parsed<Value>(name: string, schema: z.ZodType<Value>, fields: Fields): Value {
  const result = schema.safeParse(fields)
  if (result.success) return result.data
  const problems = result.error.issues.map((issue) => {
    const field = issue.path.join('.')
    if (field === '') return issue.message
    return issue.path.length === 1 && fields[field] === undefined && issue.code !== 'custom'
      ? `'${field}' is required`
      : `'${field}': ${issue.message}`
  })
  throw invalidOutput(name, problems.join('; ').replace(/\.$/, ''))
}

function ownFields(name: string, plugin: Plugin, fields: Fields): Fields {
  const aliases = new Map(Object.entries(plugin.aliases ?? {}))
  const own = new Map<string, unknown>()
  for (const [key, value] of Object.entries(fields)) {
    // An empty YAML value is a field left unset.
    if (commonNames.has(key) || value === null) continue
    const field = aliases.get(key) ?? key
    if (own.has(field)) throw invalidOutput(name, `'${field}' is set twice, under different spellings`)
    own.set(field, value)
  }
  return Object.fromEntries(own)
}

/** Checks a rendered output against its plugin's schema. Its secrets reach the redactor first, so no message can show them. */
export function validateOutput(name: string, plugin: Plugin, fields: Fields, redactor: Redactor): ValidOutput {
  const own = ownFields(name, plugin, fields)
  const written = separateSecrets(plugin.profile, own)
  // With `user: shop, password: shop`, masking every `shop` would hide nothing, and would show what the password is.
  const shown = new Set([plugin.type, ...Object.values(written.publicFields)])
  for (const secret of written.secrets) if (!shown.has(secret)) redactor.add(secret)

  const common = parsed(name, commonFields, fields)
  const profile = parsed(name, plugin.profile, own) as Fields
  // A schema may rename or move a secret as it parses, so what it returns is searched by value as well.
  const defaults = Object.entries(separateSecrets(plugin.profile, profile).publicFields).filter(
    ([, value]) =>
      !written.secrets.some((secret) => !shown.has(secret) && JSON.stringify(value)?.includes(JSON.stringify(secret))),
  )
  return {
    name,
    profile,
    publicFields: { ...written.publicFields, ...Object.fromEntries(defaults) },
    threads: common.threads ?? undefined,
    readOnly: common.read_only ?? false,
    loadMethod: common.load_method ?? undefined,
    loaderSchema: common.loader_schema ?? undefined,
  }
}
