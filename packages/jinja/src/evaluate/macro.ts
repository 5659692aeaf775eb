import type { Macro } from '../api.ts'
import { fail } from '../errors.ts'
import { andThen, mapInOrder, type MaybeAsync } from '../maybe-async.ts'
import type { MacroDefinition, Parameter } from '../syntax/tree.ts'
import { Dict } from '../values/dict.ts'
import { HostObject, Tuple, type CallSite, type Kwargs, type Value } from '../values/value.ts'
import { Activation, newFrame, type Environment, type Frame } from './activation.ts'
import { evaluate } from './expression.ts'
import { Output, runStatements } from './statement.ts'

/** Puts the arguments in the frame, and gives the parameters that are left to their defaults. */
function bindParameters(macro: MacroDefinition, args: readonly Value[], kwargs: Kwargs, frame: Frame): Parameter[] {
  const { name, parameters, mentions } = macro
  const { variables, activation } = frame
  const unused = kwargs.size > 0 ? new Map(kwargs) : undefined
  const take = (key: string): Value | undefined => {
    const value = unused?.get(key)
    unused?.delete(key)
    return value
  }
  const defaulted: Parameter[] = []
  parameters.forEach((parameter, index) => {
    const value = index < args.length ? args[index] : take(parameter.name)
    if (value === undefined && parameter.fallback) defaulted.push(parameter)
    variables.set(
      parameter.name,
      value === undefined ? activation.undefined(`parameter '${parameter.name}' was not provided`) : value,
    )
  })
  if (mentions.has('caller')) variables.set('caller', take('caller') ?? activation.undefined('No caller defined'))
  if (mentions.has('kwargs')) variables.set('kwargs', new Dict(unused))
  else for (const key of unused?.keys() ?? []) fail('type', `macro '${name}' takes no keyword argument '${key}'`)
  if (mentions.has('varargs')) variables.set('varargs', new Tuple(args.slice(parameters.length)))
  else if (args.length > parameters.length) fail('type', `macro '${name}' takes not more than ${parameters.length} argument(s)`)
  return defaulted
}

export class MacroValue extends HostObject implements Macro {
  readonly typeName = 'Macro'
  readonly name: string
  private readonly definition: () => MacroDefinition
  private readonly environment: Environment
  private readonly closure: Frame | undefined

  constructor(name: string, definition: () => MacroDefinition, environment: Environment, closure?: Frame) {
    super()
    this.name = name
    this.definition = definition
    this.environment = environment
    this.closure = closure
  }

  override call(args: readonly Value[], kwargs: Kwargs, site?: CallSite): MaybeAsync<Value> {
    const macro = this.definition()
    const activation = new Activation(this.environment, site)
    const frame = newFrame(activation, this.closure)
    const defaulted = bindParameters(macro, args, kwargs, frame)
    const output = new Output()
    const applyDefault = ({ name, fallback }: Parameter): MaybeAsync<unknown> =>
      fallback && andThen(evaluate(fallback, frame), (value) => frame.variables.set(name, value))
    return activation.guard<Value>(
      () =>
        andThen(mapInOrder(defaulted, applyDefault), () => andThen(runStatements(macro.body, frame, output), () => output.text)),
      // A call block is not a macro to `return`, which ends the macro that is running the block.
      this.name === 'caller' ? undefined : (value) => value,
    )
  }

  override getAttribute(name: string): Value | undefined {
    if (name === 'arguments') return new Tuple(this.definition().parameters.map((parameter) => parameter.name))
    return name === 'name' ? this.name : undefined
  }

  override repr(): string {
    return `<Macro '${this.name}'>`
  }
}
