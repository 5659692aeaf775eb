import { fail } from '../errors.ts'
import { andThen, mapInOrder, type MaybeAsync } from '../maybe-async.ts'
import type { ForLoop } from '../syntax/tree.ts'
import { equals } from '../values/comparison.ts'
import { HostFunction } from '../values/host.ts'
import { isTruthy, iterate } from '../values/protocols.ts'
import { HostObject, Undefined, type CallSite, type Kwargs, type Value } from '../values/value.ts'
import { Activation, newFrame, type Frame } from './activation.ts'
import { evaluate } from './expression.ts'
import { assign, Output, runStatements, type Jump } from './statement.ts'

/** The `loop` variable. */
class Loop extends HostObject {
  readonly typeName = 'LoopContext'
  index = -1
  private lastChanged: Value[] | undefined
  private readonly node: ForLoop
  private readonly frame: Frame
  private readonly items: readonly Value[]
  private readonly depth: number

  constructor(node: ForLoop, frame: Frame, items: readonly Value[], depth: number) {
    super()
    this.node = node
    this.frame = frame
    this.items = items
    this.depth = depth
  }

  override getAttribute(name: string): Value | undefined {
    const { index, items } = this
    switch (name) {
      case 'last':
        return index === items.length - 1
      case 'first':
        return index === 0
      case 'index':
        return index + 1
      case 'index0':
        return index
      case 'revindex':
        return items.length - index
      case 'revindex0':
        return items.length - index - 1
      case 'length':
        return items.length
      case 'depth':
        return this.depth
      case 'depth0':
        return this.depth - 1
      case 'previtem':
        return index > 0 ? items[index - 1] : new Undefined('there is no previous item')
      case 'nextitem':
        return index + 1 < items.length ? items[index + 1] : new Undefined('there is no next item')
      case 'cycle':
        return new HostFunction(name, (args) =>
          args.length > 0 ? args[index % args.length] : fail('type', 'no items for cycling given'),
        )
      case 'changed':
        return new HostFunction(name, (args) => {
          const before = this.lastChanged
          this.lastChanged = [...args]
          return !before || !equals(before, this.lastChanged)
        })
      default:
        return undefined
    }
  }

  override length(): number {
    return this.items.length
  }

  override call([items = null]: readonly Value[], _kwargs: Kwargs, site?: CallSite): MaybeAsync<Value> {
    if (!this.node.recursive) fail('type', "The loop must be marked 'recursive' to be called.")
    const activation = new Activation(this.frame.activation.environment, site)
    const output = new Output()
    return activation.guard(() =>
      andThen(runLoop(this.node, items, newFrame(activation, this.frame), output, this.depth + 1), () => output.text),
    )
  }

  /** Runs the passes that are left. The list is read live, because a body may append to it. */
  resume(output: Output): MaybeAsync<void> {
    while (++this.index < this.items.length) {
      const pass = passFrame(this.node, this.items[this.index] ?? null, this.frame)
      pass.variables.set('loop', this)
      const jump = runStatements(this.node.body, pass, output)
      if (jump instanceof Promise) return jump.then((settled) => (settled === 'break' ? undefined : this.resume(output)))
      if (jump === 'break') break
    }
    return undefined
  }
}

function passFrame(node: ForLoop, item: Value, frame: Frame): Frame {
  frame.activation.at = node.at
  frame.activation.spend()
  const pass = newFrame(frame.activation, frame)
  assign(node.target, item, pass)
  return pass
}

export function runLoop(node: ForLoop, source: Value, frame: Frame, output: Output, depth: number): MaybeAsync<Jump> {
  frame.activation.at = node.items.at
  const all = iterate(source)
  const { condition } = node
  const run = (items: readonly Value[]): MaybeAsync<Jump> =>
    items.length > 0
      ? new Loop(node, frame, items, depth).resume(output)
      : runStatements(node.otherwise, newFrame(frame.activation, frame), output)
  if (!condition) return run(all)
  return andThen(
    mapInOrder(all, (item) => andThen(evaluate(condition, passFrame(node, item, frame)), isTruthy)),
    (kept) => run(all.filter((_, index) => kept[index])),
  )
}
