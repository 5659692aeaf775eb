import { fail } from '../errors.ts'
import { equals, holds } from '../values/comparison.ts'
import { Decimal } from '../values/decimal.ts'
import { PySet } from '../values/dict.ts'
import { isNumeric } from '../values/numbers.ts'
import { applyOperator } from '../values/operators.ts'
import { str } from '../values/printing.ts'
import { Generated, isMapping } from '../values/protocols.ts'
import { HostObject, isFloat, isInt, Undefined, type Kwargs, type Value } from '../values/value.ts'
import { isFilter } from './filters.ts'
import { methodOf, methods, type Method, type Methods } from './method.ts'
import { isLower, isUpper } from './string-methods.ts'

const test = methodOf<Value>()

function comparing(operator: string, ...names: string[]): Record<string, Method<Value>> {
  return Object.fromEntries(
    [operator, ...names].map((name) => [name, test(['other'], (value, other) => holds(operator, value, other))]),
  )
}

function isIterable(value: Value): boolean {
  return (
    typeof value === 'string' ||
    Array.isArray(value) ||
    isMapping(value) ||
    (value instanceof HostObject && value.iterate !== undefined)
  )
}

const tests: Methods<Value> = methods<Value>({
  defined: test([], (value) => !(value instanceof Undefined)),
  undefined: test([], (value) => value instanceof Undefined),
  none: test([], (value) => value === null),
  boolean: test([], (value) => typeof value === 'boolean'),
  true: test([], (value) => value === true),
  false: test([], (value) => value === false),
  integer: test([], isInt),
  float: test([], isFloat),
  number: test([], (value) => isNumeric(value) || value instanceof Decimal),
  string: test([], (value) => typeof value === 'string'),
  mapping: test([], isMapping),
  iterable: test([], isIterable),
  sequence: test([], (value) => isIterable(value) && !(value instanceof PySet || value instanceof Generated)),
  callable: test([], (value) => value instanceof HostObject && value.call !== undefined),
  escaped: test([], () => false),
  lower: test([], (value) => isLower(str(value))),
  upper: test([], (value) => isUpper(str(value))),
  odd: test([], (value) => equals(applyOperator('%', value, 2), 1)),
  even: test([], (value) => equals(applyOperator('%', value, 2), 0)),
  divisibleby: test(['num'], (value, divisor) => equals(applyOperator('%', value, divisor), 0)),
  sameas: test(['other'], (value, other) => value === other),
  filter: test([], (value) => isFilter(str(value))),
  test: test([], (value) => tests.has(str(value))),
  ...comparing('in'),
  ...comparing('==', 'eq', 'equalto'),
  ...comparing('!=', 'ne'),
  ...comparing('<', 'lt', 'lessthan'),
  ...comparing('<=', 'le'),
  ...comparing('>', 'gt', 'greaterthan'),
  ...comparing('>=', 'ge'),
})

export function applyTest(name: string, value: Value, args: readonly Value[], kwargs: Kwargs): Value {
  return (tests.get(name) ?? fail('undefined', `No test named '${name}'.`))(value, args, kwargs, name)
}
