import { fail } from '../errors.ts'
import { Namespace } from '../library/globals.ts'
import { checkTextLength } from '../limits.ts'
import { andThen, mapInOrder, type MaybeAsync } from '../maybe-async.ts'
import type { Expression, Statement, Target } from '../syntax/tree.ts'
import { str } from '../values/printing.ts'
import { isTruthy, iterate } from '../values/protocols.ts'
import type { Value } from '../values/value.ts'
import { newFrame, type Frame } from './activation.ts'
import { evaluate, evaluateCall, evaluateFilter, resolve } from './expression.ts'
import { runLoop } from './loop.ts'
import { MacroValue } from './macro.ts'

/** How a statement ended, if not normally. */
export type Jump = 'break' | 'continue' | void

export class Output {
  text = ''

  write(value: Value, _from?: Expression): void {
    this.text += typeof value === 'string' ? value : str(value)
    checkTextLength(this.text.length)
  }
}

export function runStatements(statements: readonly Statement[], frame: Frame, output: Output, from = 0): MaybeAsync<Jump> {
  for (let index = from; index < statements.length; index++) {
    const jump = run(statements[index] as Statement, frame, output)
    if (jump instanceof Promise) return jump.then((settled) => settled ?? runStatements(statements, frame, output, index + 1))
    if (jump) return jump
  }
  return undefined
}

export function assign(target: Target, value: Value, frame: Frame): void {
  if (target.kind === 'name') {
    frame.variables.set(target.name, value)
  } else if (target.kind === 'attribute') {
    const owner = resolve(target.owner, frame)
    if (!(owner instanceof Namespace)) fail('type', `cannot assign an attribute of '${target.owner}', which is not a namespace()`)
    owner.attributes.set(target.name, value)
  } else {
    const items = iterate(value)
    if (items.length !== target.items.length)
      fail('value', `expected ${target.items.length} values to unpack, got ${items.length}`)
    target.items.forEach((item, index) => assign(item, items[index] ?? null, frame))
  }
}

function run(node: Statement, frame: Frame, output: Output): MaybeAsync<Jump> {
  switch (node.kind) {
    case 'text':
      return output.write(node.text)
    case 'output':
      return andThen(evaluate(node.value, frame), (value) => output.write(value, node.value))
    case 'do':
      return andThen(evaluate(node.value, frame), () => undefined)
    case 'if':
      return andThen(evaluate(node.test, frame), (test) =>
        runStatements(isTruthy(test) ? node.body : node.otherwise, frame, output),
      )
    case 'set':
      return andThen(evaluate(node.value, frame), (value) => assign(node.target, value, frame))
    case 'for':
      return andThen(evaluate(node.items, frame), (items) => runLoop(node, items, frame, output, 1))
    case 'capture':
      return capture(node, frame, output)
    case 'with':
      return andThen(
        mapInOrder(node.values, (value) => evaluate(value, frame)),
        (values) => {
          const inner = newFrame(frame.activation, frame)
          node.targets.forEach((target, index) => assign(target, values[index] ?? null, inner))
          return runStatements(node.body, inner, output)
        },
      )
    case 'macro': {
      const macro = new MacroValue(node.macro.name, () => node.macro, frame.activation.environment, frame)
      return assign({ kind: 'name', name: macro.name }, macro, frame)
    }
    case 'call': {
      const caller = new MacroValue('caller', () => node.caller, frame.activation.environment, frame)
      return andThen(evaluateCall(node.call, frame, caller), (value) => output.write(value))
    }
    case 'declared':
      return undefined
    case 'break':
    case 'continue':
      return node.kind
  }
}

function capture(node: Extract<Statement, { kind: 'capture' }>, frame: Frame, output: Output): MaybeAsync<Jump> {
  const captured = new Output()
  const inner = newFrame(frame.activation, frame)
  return andThen(runStatements(node.body, inner, captured), (jump) => {
    if (jump) return jump
    const filtered = node.filters.reduce<MaybeAsync<Value>>(
      (pending, filter) => andThen(pending, (value) => evaluateFilter(filter, value, inner)),
      captured.text,
    )
    return andThen<Value, Jump>(filtered, (value) => (node.target ? assign(node.target, value, frame) : output.write(value)))
  })
}
