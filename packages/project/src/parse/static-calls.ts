// Most models are SQL with a few literal `ref`, `source` and `config` calls. Reading those needs no render.
import { DvtError } from '@dvt/adapter-sdk'
import { compile, toJs } from '@dvt/jinja'

import type { Dict } from '../data.ts'
import type { RefArgs } from '../manifest/nodes.ts'
import type { ParsedCalls } from '../project.ts'

const call = String.raw`(ref|source)\(\s*(['"])([\w. -]+)\2\s*(?:,\s*(['"])([\w. -]+)\4\s*)?(?:,\s*v(?:ersion)?\s*=\s*(\d+|'[\w.]+'|"[\w.]+")\s*)?\)`
const simpleTag = new RegExp(String.raw`\{\{-?\s*${call}\s*-?\}\}|\{#[^]*?#\}|(\{\{-?\s*config\([^]*?\)\s*-?\}\})|\{[{%#]`, 'g')
const anyCall = new RegExp(String.raw`\b${call}`, 'g')

interface Calls extends ParsedCalls {
  refs: RefArgs[]
  sources: string[][]
  configs: Dict[]
}

function record(calls: Calls, [, name, , first = '', , second, version]: RegExpMatchArray): boolean {
  if (name === 'source') return second !== undefined && version === undefined && calls.sources.push([first, second]) > 0
  const parsed = version === undefined ? null : /^\d/.test(version) ? Number(version) : version.slice(1, -1)
  calls.refs.push({ name: second ?? first, package: second === undefined ? null : first, version: parsed })
  return true
}

/** Undefined if the code holds any other Jinja. `configs` caches the `config()` tags already read, which models often share. */
export function staticCalls(code: string, configs: Map<string, Dict | undefined>): ParsedCalls | undefined {
  const calls: Calls = { refs: [], sources: [], configs: [], macros: [] }
  for (const match of code.matchAll(simpleTag)) {
    const tag = match[7]
    if (tag !== undefined) {
      if (!configs.has(tag)) configs.set(tag, literalConfig(tag))
      const config = configs.get(tag)
      if (!config) return undefined
      calls.configs.push(config)
    } else if (match[1] === undefined ? match[0].length === 2 : !record(calls, match)) return undefined
  }
  return calls
}

function literalConfig(tag: string): Dict | undefined {
  if (/\*|\}\}[^]|\)\s*[^\s,)\]}-]/.test(tag)) return undefined
  try {
    const [only, ...others] = compile(tag).calls()
    if (!only || others.length > 0 || only.args.length > 0) return undefined
    const entries = [...only.kwargs].map(([key, value]) => [key, value === undefined ? undefined : toJs(value)] as const)
    return entries.every(([, value]) => value !== undefined) ? Object.fromEntries(entries) : undefined
  } catch (error) {
    if (error instanceof DvtError) return undefined
    throw error
  }
}

/** Every literal `ref` and `source` in some text. It places a node that cannot be rendered, and reads `ref('x')` in YAML. */
export function mentionedCalls(code: string): ParsedCalls {
  const calls: Calls = { refs: [], sources: [], configs: [], macros: [] }
  for (const match of code.matchAll(anyCall)) record(calls, match)
  return calls
}
