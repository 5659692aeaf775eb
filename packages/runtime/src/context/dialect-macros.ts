import { HostFunction, toJs } from '@dvt/jinja'

/** One of a dialect's own macros, which takes plain data. */
export function dialectMacro(name: string, body: (...values: unknown[]) => string): HostFunction {
  return new HostFunction(name, (args, kwargs) => body(...[...args, ...kwargs.values()].map(toJs)))
}
