import type { z } from 'zod'

/** Marks a profile field whose value must appear in no output, log or artifact, nor in a template's `target`. */
export function secret<Field extends z.ZodType>(field: Field): Field {
  return field.meta({ ...field.meta(), secret: true })
}
