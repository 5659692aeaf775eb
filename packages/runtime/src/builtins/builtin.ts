import { bindArguments, type HostResult, type Kwargs, type Value } from '@dvt/jinja'

import type { Context } from '../context/context.ts'

/** One of dbt's built-in macros. */
export interface Builtin {
  readonly parameters: readonly string[]
  /** A parameter that is left out is None, unless it is here. */
  readonly defaults: Readonly<Record<string, Value>>
  /** Whether a call goes through `adapter.dispatch`. */
  readonly dispatched: boolean
  readonly body: (context: Context, ...args: Value[]) => HostResult
}

export type Builtins = Readonly<Record<string, Builtin>>

type Body<P extends readonly string[]> = (context: Context, ...args: { [I in keyof P]: Value }) => HostResult

export function macro<const P extends readonly string[]>(
  parameters: P,
  body: Body<P>,
  defaults: Builtin['defaults'] = {},
): Builtin {
  return {
    parameters: parameters.map((name) => `${name}?`),
    defaults,
    dispatched: false,
    body: body as unknown as Builtin['body'],
  }
}

export function dispatched<const P extends readonly string[]>(
  parameters: P,
  body: Body<P>,
  defaults?: Builtin['defaults'],
): Builtin {
  return { ...macro(parameters, body, defaults), dispatched: true }
}

export function bindBuiltin(name: string, { parameters, defaults }: Builtin, args: readonly Value[], kwargs: Kwargs): Value[] {
  const given = bindArguments(name, parameters, args, kwargs)
  return parameters.map((parameter, index) => {
    const value: Value | undefined = given[index]
    return value === undefined ? (defaults[parameter.slice(0, -1)] ?? null) : value
  })
}
