import { fail } from '../errors.ts'
import { limits } from '../limits.ts'
import { equals } from '../values/comparison.ts'
import { Dict } from '../values/dict.ts'
import { HostFunction, hostFunction, hostObject } from '../values/host.ts'
import { repr } from '../values/printing.ts'
import { expectInt, updateDict } from '../values/protocols.ts'
import { HostObject, type Value } from '../values/value.ts'

export class Namespace extends HostObject {
  readonly typeName = 'Namespace'
  readonly attributes: Dict

  constructor(attributes: Dict) {
    super()
    this.attributes = attributes
  }

  override getAttribute(name: string): Value | undefined {
    return this.attributes.get(name)
  }

  override repr(): string {
    return `<Namespace ${repr(this.attributes)}>`
  }
}

class Range extends HostObject {
  readonly typeName = 'range'
  private readonly items: number[]
  private readonly bounds: readonly number[]

  constructor(start: number, stop: number, step: number) {
    super()
    if (step === 0) fail('value', 'range() arg 3 must not be zero')
    const length = Math.max(0, Math.ceil((stop - start) / step))
    if (length > limits.range) fail('limit', `A range would have more than ${limits.range} items.`)
    this.items = Array.from({ length }, (_, index) => start + index * step)
    this.bounds = step === 1 ? [start, stop] : [start, stop, step]
  }

  override iterate(): readonly Value[] {
    return this.items
  }

  override equals(other: Value): boolean {
    return other instanceof Range && equals(this.items, other.items)
  }

  override repr(): string {
    return `range(${this.bounds.join(', ')})`
  }
}

function cycler(items: readonly Value[]): Value {
  if (items.length === 0) fail('type', 'at least one item has to be provided')
  let position = 0
  const actions = {
    next: hostFunction('next', [], () => items[position++ % items.length]),
    reset: hostFunction('reset', [], () => void (position = 0)),
  }
  return hostObject('Cycler', (name) =>
    name === 'current' ? items[position % items.length] : name === 'next' || name === 'reset' ? actions[name] : undefined,
  )
}

const functions = [
  hostFunction('range', ['start', 'stop?', 'step?'], (start, stop, step) =>
    stop === undefined ? new Range(0, expectInt(start), 1) : new Range(expectInt(start), expectInt(stop), expectInt(step, 1)),
  ),
  new HostFunction('dict', ([source], kwargs) => updateDict(new Dict(), source, kwargs)),
  new HostFunction('namespace', ([source], kwargs) => new Namespace(updateDict(new Dict(), source, kwargs))),
  new HostFunction('cycler', cycler),
  hostFunction('joiner', ['sep?'], (separator = ', ') => {
    let calls = 0
    return hostFunction('joiner', [], () => (calls++ === 0 ? '' : separator))
  }),
]

export const globals: ReadonlyMap<string, Value> = new Map(functions.map((global) => [global.name, global]))
