import { DvtError } from '@dvt/adapter-sdk'
import { fromJs, toJs } from '@dvt/jinja'

import { asText, isDict, type Dict } from '../data.ts'
import { fault } from '../faults.ts'
import type { Invocation, Output } from '../project.ts'
import { renderYaml } from './render-yaml.ts'
import { yamlContext } from './yaml-context.ts'

const JINJA_SYNTAX_ERROR = 'DVT300'

export function lazyOutput(invocation: Invocation, written: unknown, place: Output['place']): Output {
  const fields = (): Dict => {
    if (isDict(written)) return written
    throw fault(
      'profile',
      `The output "${place.connection}" is not a mapping.`,
      'Indent its `type` and other fields under it.',
      place,
    )
  }

  const field = (key: string): unknown => {
    const value = fields()[key]
    const secrets: string[] = []
    const context = yamlContext({ ...invocation, onSecret: (secret) => secrets.push(secret) }, invocation.vars ?? {}, true)
    try {
      const rendered = toJs(fromJs(renderYaml(value, context, place.file, undefined, place.line)))
      // A filter may have changed the secret's spelling.
      if (secrets.length > 0 && typeof rendered === 'string' && !secrets.includes(rendered)) secrets.push(rendered)
      return rendered
    } catch (error) {
      if (!(error instanceof DvtError)) throw error
      // As in dbt, a password that merely looks like Jinja is taken as it is.
      if (error.code === JINJA_SYNTAX_ERROR && /^pass(?:word)?$/.test(key) && !asText(value)?.includes('env_var')) return value
      throw new DvtError({ code: error.code, message: `In \`${key}\`: ${error.message}`, fix: error.fix, place })
    } finally {
      for (const secret of secrets) invocation.onSecret?.(secret)
    }
  }

  const keys = (): string[] => Object.keys(fields()).filter((key) => key !== 'connections' && key !== 'read_only')

  return {
    name: place.connection,
    place,
    render: async () => Object.fromEntries(keys().map((key) => [key, field(key)])),
    async peek() {
      const entries = keys().flatMap((key) => {
        try {
          return [[key, field(key)] as const]
        } catch (error) {
          if (error instanceof DvtError) return []
          throw error
        }
      })
      return Object.fromEntries(entries)
    },
    async readOnly() {
      const text = asText(field('read_only') ?? false)?.toLowerCase()
      if (text === 'true' || text === 'false') return text === 'true'
      throw fault('profile', '`read_only` is neither true nor false.', 'Write `read_only: true` or `read_only: false`.', place)
    },
  }
}
