import { Dict, equals, hostFunction, HostObject, hostObject, iterate, repr, Tuple, type Value } from '@dvt/jinja'

/** A sequence whose items also have names, as agate's rows and column lists are. */
export class Named extends HostObject {
  readonly typeName: string
  private readonly names: readonly string[]
  readonly items: readonly Value[]

  constructor(typeName: string, names: readonly string[], items: readonly Value[]) {
    super()
    this.typeName = typeName
    this.names = names
    this.items = items
  }

  private pairs(): [Value, Value][] {
    return this.names.map((name, index) => [name, this.items[index] ?? null])
  }

  override getItem(key: Value): Value | undefined {
    if (typeof key === 'number') return this.items.at(key)
    return typeof key === 'string' ? this.items[this.names.indexOf(key)] : undefined
  }

  override getAttribute(name: string): Value | undefined {
    if (name === 'values') return hostFunction(name, [], () => new Tuple(this.items))
    if (name === 'keys') return hostFunction(name, [], () => new Tuple(this.names))
    if (name === 'items') return hostFunction(name, [], () => new Tuple(this.pairs().map((pair) => new Tuple(pair))))
    if (name === 'dict') return hostFunction(name, [], () => new Dict(this.pairs()))
    if (name === 'get') return hostFunction(name, ['key', 'default?'], (key, fallback) => this.getItem(key) ?? fallback)
    return undefined
  }

  override iterate(): readonly Value[] {
    return this.items
  }

  override equals(other: Value): boolean {
    return (
      (other instanceof Named || other instanceof Tuple || Array.isArray(other)) && equals([...this.items], [...iterate(other)])
    )
  }

  override repr(): string {
    return `<agate.${this.typeName}: ${repr(new Tuple(this.items))}>`
  }
}

export class TableColumn extends Named {
  private readonly heading: Heading

  constructor(heading: Heading, items: readonly Value[]) {
    super('Column', [], items)
    this.heading = heading
  }

  override getAttribute(name: string): Value | undefined {
    if (name === 'name') return this.heading.name
    if (name === 'data_type') return hostObject(this.heading.type, {})
    if (name === 'values_without_nulls')
      return hostFunction(name, [], () => new Tuple(this.items.filter((item) => item !== null)))
    if (name === 'values_distinct')
      return hostFunction(name, [], () => new Tuple(new Dict(this.items.map((item) => [item, null])).keys()))
    return super.getAttribute(name)
  }
}

export interface Heading {
  readonly name: string
  /** agate's name for it. */
  readonly type: string
}
