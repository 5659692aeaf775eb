import { fail } from '../errors.ts'
import { checkItemCount } from '../limits.ts'
import { callAtOnce } from '../values/access.ts'
import { equals, sortBy } from '../values/comparison.ts'
import { Dict, PySet } from '../values/dict.ts'
import { isNumeric, toNumber } from '../values/numbers.ts'
import { repr } from '../values/printing.ts'
import { expectInt, flag, given, iterate, pairsOf, updateDict } from '../values/protocols.ts'
import { HostObject, isFloat, Tuple, type Value } from '../values/value.ts'
import { bindMethod, methodOf, methods, type Method } from './method.ts'
import { stringMethods } from './string-methods.ts'

/** What `keys()`, `values()` and `items()` give. */
class DictView extends HostObject {
  readonly typeName: string
  private readonly items: Value[]

  constructor(typeName: string, items: Value[]) {
    super()
    this.typeName = typeName
    this.items = items
  }

  override iterate(): readonly Value[] {
    return this.items
  }

  override operate(operator: string, other: Value, reflected: boolean): Value | undefined {
    if (operator !== '-' || this.typeName === 'dict_values') return undefined
    const [mine, theirs] = [new PySet(this.items), new PySet(iterate(other))]
    return reflected ? theirs.operate('-', mine, false) : mine.operate('-', theirs, false)
  }

  override repr(): string {
    return `${this.typeName}(${repr(this.items)})`
  }
}

function indexOf(items: readonly Value[], wanted: Value, from = 0): number {
  const index = items.findIndex((item, at) => at >= from && equals(item, wanted))
  return index < 0 ? fail('value', `${repr(wanted)} is not in list`) : index
}

function pushAll(list: Value[], items: readonly Value[]): void {
  checkItemCount(list.length + items.length)
  for (const item of items === list ? [...items] : items) list.push(item)
}

const sequence = methodOf<readonly Value[]>()
const searches = {
  index: sequence(['value', 'start?'], (items, wanted, start) => indexOf(items, wanted, expectInt(start, 0))),
  count: sequence(['value'], (items, wanted) => items.filter((item) => equals(item, wanted)).length),
}
const tupleMethods = methods(searches)

const list = methodOf<Value[]>()
const listMethods = methods<Value[]>({
  ...searches,
  append: list(['object'], (items, item) => checkItemCount(items.push(item))),
  extend: list(['iterable'], (items, more) => pushAll(items, iterate(more))),
  insert: list(['index', 'object'], (items, index, item) => void items.splice(expectInt(index), 0, item)),
  remove: list(['value'], (items, item) => void items.splice(indexOf(items, item), 1)),
  pop: list(['index?'], (items, index) => {
    const at = expectInt(index, -1)
    return items.at(at) === undefined ? fail('value', 'pop index out of range') : items.splice(at, 1)[0]
  }),
  clear: list([], (items) => void items.splice(0)),
  copy: list([], (items) => [...items]),
  reverse: list([], (items) => void items.reverse()),
  sort: list(['key?', 'reverse?'], (items, key, reverse) => {
    const sorted = sortBy(items, (item) => (key ? callAtOnce(key, [item]) : item), flag(reverse))
    sorted.forEach((item, index) => (items[index] = item))
  }),
})

const dict = methodOf<Dict>()
const dictMethods = methods<Dict>({
  get: dict(['key', 'default?'], (self, key, fallback = null) => given(self.get(key), fallback)),
  keys: dict([], (self) => new DictView('dict_keys', self.keys())),
  values: dict([], (self) => new DictView('dict_values', self.values())),
  items: dict([], (self) => new DictView('dict_items', pairsOf(self))),
  update(self, [source], kwargs) {
    updateDict(self, source, kwargs)
    return null
  },
  setdefault: dict(['key', 'default?'], (self, key, fallback = null) =>
    (self.has(key) ? self : self.set(key, fallback)).get(key),
  ),
  pop: dict(['key', 'default?'], (self, key, fallback) => {
    const found = self.get(key)
    return self.delete(key) ? found : fallback === undefined ? fail('value', `the dict has no key ${repr(key)}`) : fallback
  }),
  popitem: dict([], (self) => {
    const last = pairsOf(self).at(-1) ?? fail('value', 'the dict is empty')
    self.delete(last.items[0] ?? null)
    return last
  }),
  copy: dict([], (self) => new Dict(self.entries())),
  clear: dict([], (self) => self.clear()),
  fromkeys: dict(['iterable', 'value?'], (_, keys, value = null) => new Dict(iterate(keys).map((key) => [key, value]))),
})

type Combine = (left: PySet, right: PySet) => Value[]
const difference: Combine = (left, right) => left.iterate().filter((item) => !right.contains(item))
const intersection: Combine = (left, right) => left.iterate().filter((item) => right.contains(item))
const union: Combine = (left, right) => [...left.iterate(), ...right.iterate()]
const symmetricDifference: Combine = (left, right) => [...difference(left, right), ...difference(right, left)]

function combining(combine: Combine): Method<PySet> {
  return (self, others) =>
    others.reduce<PySet>((result, other) => new PySet(combine(result, new PySet(iterate(other)))), new PySet(self.iterate()))
}

function updating(combine: Combine): Method<PySet> {
  return (self, ...rest) => {
    const result = combining(combine)(self, ...rest)
    self.members.clear()
    for (const item of iterate(result)) self.members.set(item, null)
    return null
  }
}

const set = methodOf<PySet>()
const setMethods = methods<PySet>({
  add: set(['element'], (self, item) => void self.members.set(item, null)),
  discard: set(['element'], (self, item) => void self.members.delete(item)),
  remove: set(['element'], (self, item) => (self.members.delete(item) ? null : fail('value', `the set has no ${repr(item)}`))),
  pop: set([], (self) => {
    const [first = fail('value', 'pop from an empty set')] = self.iterate()
    self.members.delete(first)
    return first
  }),
  clear: set([], (self) => self.members.clear()),
  copy: combining(union),
  union: combining(union),
  intersection: combining(intersection),
  difference: combining(difference),
  symmetric_difference: combining(symmetricDifference),
  update: updating(union),
  intersection_update: updating(intersection),
  difference_update: updating(difference),
  symmetric_difference_update: updating(symmetricDifference),
  issubset: set(['other'], (self, other) => difference(self, new PySet(iterate(other))).length === 0),
  issuperset: set(['other'], (self, other) => iterate(other).every((item) => self.contains(item))),
  isdisjoint: set(['other'], (self, other) => !iterate(other).some((item) => self.contains(item))),
})

const floatMethods = methods<number>({ is_integer: methodOf<number>()([], Number.isInteger) })

export function builtInMethod(value: Value, name: string): Value | undefined {
  if (typeof value === 'string') return bindMethod(stringMethods, value, name)
  if (Array.isArray(value)) return bindMethod(listMethods, value, name)
  if (value instanceof Dict) return bindMethod(dictMethods, value, name)
  if (value instanceof Tuple) return bindMethod(tupleMethods, value.items, name)
  if (value instanceof PySet) return bindMethod(setMethods, value, name)
  return isNumeric(value) && isFloat(value) ? bindMethod(floatMethods, toNumber(value), name) : undefined
}
