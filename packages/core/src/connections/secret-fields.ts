import { z } from '@dvt/adapter-sdk'

/** The schemas that `schema` wraps or chooses among: through optional, default, pipes and unions. */
function innerSchemas(schema: z.core.$ZodType): z.core.$ZodType[] {
  const definition = (schema as z.core.$ZodTypes)._zod.def
  if ('innerType' in definition) return [definition.innerType]
  if (definition.type === 'pipe') return [definition.in, definition.out]
  if (definition.type === 'union') return [...definition.options]
  if (definition.type === 'intersection') return [definition.left, definition.right]
  return []
}

function schemasOf(schema: z.core.$ZodType): z.core.$ZodType[] {
  return [schema, ...innerSchemas(schema).flatMap(schemasOf)]
}

function childSchemas(schema: z.core.$ZodType, key: string): z.core.$ZodType[] {
  const definition = (schema as z.core.$ZodTypes)._zod.def
  if (definition.type === 'array') return [definition.element]
  if (definition.type === 'record') return [definition.valueType]
  if (definition.type !== 'object') return []
  const field = Object.hasOwn(definition.shape, key) ? definition.shape[key] : definition.catchall
  return field ? [field] : []
}

function leaves(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint') return [String(value)]
  return value !== null && typeof value === 'object' ? Object.values(value).flatMap(leaves) : []
}

function withoutSecrets(schemas: readonly z.core.$ZodType[], value: unknown, secrets: string[]): unknown {
  const all = schemas.flatMap(schemasOf)
  if (all.some((schema) => z.globalRegistry.get(schema)?.['secret'] === true)) {
    secrets.push(...leaves(value))
    return undefined
  }
  if (value === null || typeof value !== 'object') return value
  const entries = Object.entries(value)
    .map(([key, item]): [string, unknown] => {
      const children = all.flatMap((schema) => childSchemas(schema, key))
      return [key, withoutSecrets(children, item, secrets)]
    })
    .filter(([, item]) => item !== undefined)
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)
}

/** Parts an output into the values that its schema marks `secret`, at any depth, and the rest. */
export function separateSecrets(
  schema: z.ZodType,
  fields: Readonly<Record<string, unknown>>,
): { readonly secrets: readonly string[]; readonly publicFields: Readonly<Record<string, unknown>> } {
  const secrets: string[] = []
  const publicFields = withoutSecrets([schema], fields, secrets) as Record<string, unknown>
  return { secrets, publicFields }
}
