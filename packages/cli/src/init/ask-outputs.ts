import { didYouMean } from '@dvt/host'
import type { ListedAdapter, ProfileField } from '@dvt/host/plugins'

import type { Prompts } from '../prompts.ts'
import type { NewOutput } from './starter-files.ts'

export function nameProblem(name: string): string | undefined {
  return /^[A-Za-z_]\w*$/.test(name)
    ? undefined
    : 'A name has only letters, digits and underscores, and does not start with a digit.'
}

/** A secret is never typed, and so never written: the profile names a variable. */
const secretVariable = (output: string, field: string): string => `DBT_ENV_SECRET_${output}_${field}`.toUpperCase()

async function askField(prompts: Prompts, output: string, field: ProfileField): Promise<unknown> {
  const { name, description, kinds, choices, required, secret } = field
  if (secret) {
    const variable = secretVariable(output, name)
    const isWanted = required || (await prompts.confirm(`  Read ${name} from the variable ${variable}?`))
    return isWanted ? `{{ env_var('${variable}') }}` : undefined
  }
  const isNumber = typeof field.default === 'number' || kinds[0] === 'number'
  const standard = typeof field.default === 'string' || typeof field.default === 'number' ? String(field.default) : ''
  const answer = await prompts.text(`  ${name}${description && ` (${description.replace(/\.$/, '')})`}:`, standard, (typed) => {
    if (typed === '') return required ? `  ${name} is required.` : undefined
    if (choices && !choices.includes(typed)) return `  Choose one of ${choices.join(', ')}.`
    return isNumber && !Number.isFinite(Number(typed)) ? `  ${name} is a number.` : undefined
  })
  return answer === '' ? undefined : isNumber ? Number(answer) : answer
}

async function askOutput(prompts: Prompts, adapter: ListedAdapter, taken: readonly string[]): Promise<NewOutput> {
  const name = await prompts.text('  Its name:', adapter.type, (typed) =>
    taken.includes(typed) ? `  ${typed} is taken.` : nameProblem(typed),
  )
  // An adapter declares first where the server is and who signs in, up to its first secret. What follows is tuning.
  const offered = adapter.fields.filter((field) => field.kinds.length > 0)
  const lastCommon = Math.max(
    offered.findIndex((field) => field.secret),
    offered.findLastIndex((field) => field.required),
    1,
  )
  const isTyped = (field: ProfileField): boolean => field.kinds.includes('text') || field.kinds.includes('number')
  const fields: Record<string, unknown> = { type: adapter.type }
  for (const field of offered.slice(0, lastCommon + 1).filter(isTyped)) {
    const value = await askField(prompts, name, field)
    if (value !== undefined) fields[field.name] = value
  }
  const notes = offered
    .filter((field) => !(field.name in fields))
    .map((field) => `${field.name}: ${field.description.replaceAll(/\s+/g, ' ')}`)
  return { name, fields, notes }
}

/** Asks for connections until the answer is empty. The questions come from each adapter's profile schema. */
export async function askOutputs(
  prompts: Prompts,
  adapters: readonly ListedAdapter[],
  first: readonly NewOutput[],
): Promise<readonly NewOutput[]> {
  const types = adapters.map((adapter) => adapter.type)
  const outputs = [...first]
  for (;;) {
    const type = await prompts.text('Add a connection? Type its engine, or press Enter to finish:', '', (typed) =>
      typed === '' || types.includes(typed) ? undefined : `The engines are ${types.join(', ')}.${didYouMean(typed, types)}`,
    )
    const adapter = adapters.find((each) => each.type === type)
    if (!adapter) return outputs
    outputs.push(
      await askOutput(
        prompts,
        adapter,
        outputs.map((output) => output.name),
      ),
    )
  }
}
