import { Dict, fromJs, hostFunction, HostObject, parseDateTime, type Value } from '@dvt/jinja'

import { field, manifestValue, record } from './convert.ts'

/** One of dbt's own objects: attributes, and `to_dict()` for the same as plain data. */
export class DataObject extends HostObject {
  readonly typeName = 'object'
  private readonly data: Value
  private readonly attribute: (name: string) => Value | undefined

  /** `attribute` outranks `data`. */
  constructor(data: Value, attribute: (name: string) => Value | undefined = () => undefined) {
    super()
    this.data = data
    this.attribute = attribute
  }

  override getAttribute(name: string): Value | undefined {
    if (name === 'to_dict') return hostFunction(name, ['omit_none?'], () => this.data)
    if (name === 'get') return hostFunction(name, ['key', 'default?'], (key, fallback) => this.getItem(key) ?? fallback)
    return this.getItem(name)
  }

  override getItem(key: Value): Value | undefined {
    const special = typeof key === 'string' ? this.attribute(key) : undefined
    return special !== undefined || !(this.data instanceof Dict) ? special : this.data.get(key)
  }

  override entries(): Iterable<readonly [Value, Value]> {
    return this.data instanceof Dict ? this.data.entries() : []
  }
}

function nodeObject(node: Value): Value {
  const config = field(node, 'config')
  // A config answers None for any key that it lacks.
  return new DataObject(node, (name) => (name === 'config' ? new DataObject(config, (key) => field(config, key)) : undefined))
}

function timingObject(timing: Value): Value {
  return new DataObject(timing, (name) => {
    const text = field(timing, name)
    return name.endsWith('_at') && typeof text === 'string' ? parseDateTime(text.replace(/Z$/, '')) : undefined
  })
}

/** An item of `results`, in `on-run-end`. */
export function runResult(result: Readonly<Record<string, unknown>>): Value {
  const data = fromJs({ ...result, node: manifestValue(record(result['node'])) })
  return new DataObject(data, (name) => {
    const value = field(data, name)
    if (name === 'node') return nodeObject(value)
    return name === 'timing' && Array.isArray(value) ? value.map(timingObject) : undefined
  })
}
