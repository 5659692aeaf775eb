import { fail } from '../errors.ts'
import { checkItemCount } from '../limits.ts'
import { getItem, ownAttribute } from '../values/access.ts'
import { compare, equals, sortBy } from '../values/comparison.ts'
import { Dict } from '../values/dict.ts'
import { applyOperator } from '../values/operators.ts'
import { joinBounded, str } from '../values/printing.ts'
import { expectInt, expectText, flag, Generated, given, isTruthy, iterate, lengthOf, pairsOf } from '../values/protocols.ts'
import { Tuple, typeName, Undefined, type Value } from '../values/value.ts'
import { applyFilter } from './filters.ts'
import { methodOf, type Method } from './method.ts'
import { applyTest } from './tests.ts'
import { reverseText } from './text.ts'

type Getter = (item: Value) => Value

const filter = methodOf<Value>()

/** Follows a path such as `config.tags.0`. */
function getter(path: Value = null, fallback: Value = null): Getter {
  const steps =
    path === null
      ? []
      : typeof path === 'string'
        ? path.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step))
        : [path]
  return (item) =>
    steps.reduce<Value>((owner, step) => {
      const found = getItem(owner, step)
      return found === undefined
        ? (fallback ?? new Undefined(`'${typeName(owner)} object' has no attribute '${str(step)}'`))
        : found
    }, item)
}

function keyOf(get: Getter, caseSensitive: Value | undefined): Getter {
  if (flag(caseSensitive)) return get
  return (item) => {
    const key = get(item)
    return typeof key === 'string' ? key.toLowerCase() : key
  }
}

/** The filters that make generators take anything false, such as None, for empty. */
function itemsIfAny(value: Value): readonly Value[] {
  return isTruthy(value) ? iterate(value) : []
}

function selecting(wanted: boolean, byAttribute: boolean): Method<Value> {
  return (value, args, kwargs) => {
    const get = getter(byAttribute ? (args[0] ?? fail('type', 'Missing parameter for attribute name')) : null)
    const [test, ...rest] = args.slice(Number(byAttribute))
    const passes = (item: Value): boolean => isTruthy(test === undefined ? item : applyTest(expectText(test), item, rest, kwargs))
    return new Generated(itemsIfAny(value).filter((item) => passes(get(item)) === wanted))
  }
}

function extreme(direction: number): Method<Value> {
  return filter(['case_sensitive?', 'attribute?'], (value, caseSensitive, attribute) => {
    const key = keyOf(getter(attribute), caseSensitive)
    const items = iterate(value)
    if (items.length === 0) return new Undefined('No aggregated item, sequence was empty.')
    return items.reduce((best, item) => (compare(key(item), key(best)) * direction > 0 ? item : best))
  })
}

function picking(index: (length: number) => number): Method<Value> {
  return filter([], (value) => {
    const items = iterate(value)
    return given(items[index(items.length)], new Undefined('No item, sequence was empty.'))
  })
}

class Group extends Tuple {
  override getAttribute(name: string): Value | undefined {
    return name === 'grouper' ? this.items[0] : name === 'list' ? this.items[1] : undefined
  }
}

export const sequenceFilters: Record<string, Method<Value>> = {
  length: filter([], lengthOf),
  count: filter([], lengthOf),
  list: filter([], (value) => [...iterate(value)]),
  first: picking(() => 0),
  last: picking((length) => length - 1),
  random: picking((length) => Math.floor(Math.random() * length)),
  min: extreme(-1),
  max: extreme(1),
  select: selecting(true, false),
  reject: selecting(false, false),
  selectattr: selecting(true, true),
  rejectattr: selecting(false, true),
  attr: filter(['name'], (value, name) =>
    given(ownAttribute(value, str(name)), new Undefined(`'${typeName(value)} object' has no attribute '${str(name)}'`)),
  ),
  items: filter([], (value) => new Generated(value instanceof Undefined ? [] : pairsOf(value))),
  reverse: filter([], (value) => (typeof value === 'string' ? reverseText(value) : new Generated(iterate(value).toReversed()))),
  join: filter(['d?', 'attribute?'], (value, separator = '', attribute) =>
    joinBounded(iterate(value).map(getter(attribute)), str(separator), str),
  ),
  sum: filter(['attribute?', 'start?'], (value, attribute, start = 0) =>
    iterate(value)
      .map(getter(attribute))
      .reduce<Value>((total, item) => applyOperator('+', total, item), start),
  ),
  map(value, [name, ...rest], kwargs) {
    if (name === undefined && !kwargs.has('attribute')) fail('type', 'map requires a filter argument')
    const apply: Getter =
      name === undefined
        ? getter(kwargs.get('attribute'), kwargs.get('default'))
        : (item) => applyFilter(expectText(name), item, rest, kwargs)
    return new Generated(itemsIfAny(value).map((item) => apply(item)))
  },
  sort: filter(['reverse?', 'case_sensitive?', 'attribute?'], (value, reverse, caseSensitive, attribute) => {
    const keys = (typeof attribute === 'string' ? attribute.split(',') : [attribute]).map((path) =>
      keyOf(getter(path), caseSensitive),
    )
    return sortBy(iterate(value), (item) => keys.map((key) => key(item)), flag(reverse))
  }),
  dictsort: filter(['case_sensitive?', 'by?', 'reverse?'], (value, caseSensitive, by = 'key', reverse) => {
    if (by !== 'key' && by !== 'value') fail('value', 'You can only sort by either "key" or "value"')
    return sortBy(pairsOf(value), keyOf(getter(by === 'key' ? 0 : 1), caseSensitive), flag(reverse))
  }),
  unique: filter(['case_sensitive?', 'attribute?'], (value, caseSensitive, attribute) => {
    const key = keyOf(getter(attribute), caseSensitive)
    const seen = new Dict()
    for (const item of iterate(value)) if (!seen.has(key(item))) seen.set(key(item), item)
    return new Generated(seen.values())
  }),
  groupby: filter(['attribute', 'default?', 'case_sensitive?'], (value, attribute, fallback, caseSensitive) => {
    const get = getter(attribute, fallback)
    const key = keyOf(get, caseSensitive)
    const groups: Value[][] = []
    for (const item of sortBy(iterate(value), key, false)) {
      const last = groups.at(-1)
      if (last && equals(key(last[0] ?? null), key(item))) last.push(item)
      else groups.push([item])
    }
    return groups.map((members) => new Group([get(members[0] ?? null), members]))
  }),
  batch: filter(['linecount', 'fill_with?'], (value, count, filler = null) => {
    const size = expectInt(count)
    checkItemCount(size)
    const batches: Value[][] = []
    for (const item of iterate(value)) {
      const last = batches.at(-1)
      if (last && last.length !== size) last.push(item)
      else batches.push([item])
    }
    const last = batches.at(-1)
    if (last && filler !== null) while (last.length < size) last.push(filler)
    return new Generated(batches)
  }),
  slice: filter(['slices', 'fill_with?'], (value, slices, filler = null) => {
    const [items, count] = [iterate(value), expectInt(slices) || fail('value', 'division by zero')]
    checkItemCount(count)
    const longer = items.length % count
    const start = (index: number): number => index * Math.floor(items.length / count) + Math.min(index, longer)
    return new Generated(
      Array.from({ length: count }, (_, index) => [
        ...items.slice(start(index), start(index + 1)),
        ...(filler !== null && index >= longer ? [filler] : []),
      ]),
    )
  }),
}
