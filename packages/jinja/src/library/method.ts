import { bindArguments, HostFunction, type Bound } from '../values/host.ts'
import type { Kwargs, Value } from '../values/value.ts'

/** A method, a filter or a test: something applied to a subject. */
export type Method<Self> = (self: Self, args: readonly Value[], kwargs: Kwargs, name: string) => Value
export type Methods<Self> = ReadonlyMap<string, Method<Self>>

type Declare<Self> = <const P extends readonly string[]>(
  parameters: P,
  body: (self: Self, ...args: Bound<P>) => Value | void,
) => Method<Self>

/** Gives a function that declares methods of `Self` by their parameter names. */
export function methodOf<Self>(): Declare<Self> {
  return (parameters, body) => (self, args, kwargs, name) => body(self, ...bindArguments(name, parameters, args, kwargs)) ?? null
}

/** A Map, so that no name of JavaScript's own is ever found in it. */
export function methods<Self>(table: Record<string, Method<Self>>): Methods<Self> {
  return new Map(Object.entries(table))
}

export function bindMethod<Self>(table: Methods<Self>, self: Self, name: string): Value | undefined {
  const found = table.get(name)
  return found && new HostFunction(name, (args, kwargs) => found(self, args, kwargs, name))
}
