// The globals that need no context.
import { createHash } from 'node:crypto'

import { DvtError } from '@dvt/adapter-sdk'
import {
  callValue,
  Dict,
  fromJs,
  fromJson,
  HostFunction,
  hostFunction,
  HostObject,
  hostObject,
  isTruthy,
  iterate,
  modules,
  PySet,
  returnFunction,
  str,
  toJs,
  toJson,
  Tuple,
  type Value,
} from '@dvt/jinja'
import { DBT_VERSION, dumpYaml, parseYaml } from '@dvt/project'

import { fail } from '../errors.ts'
import { texts, toRecord } from '../values/convert.ts'

function orElse(fallback: Value | undefined, convert: () => Value): Value | undefined {
  try {
    return convert()
  } catch (error) {
    if (error instanceof DvtError) return fallback
    throw error
  }
}

function zip(lists: readonly Value[]): Value {
  const columns = lists.map((list) => iterate(list))
  const length = columns.length === 0 ? 0 : Math.min(...columns.map((column) => column.length))
  return Array.from({ length }, (_, index) => new Tuple(columns.map((column) => column[index] ?? null)))
}

/** The values of `from` that `other` lacks, by key, whatever their case. */
export function diffOfTwoDicts(from: Value, other: Value): Dict {
  const lower = (value: unknown): string[] => texts(fromJs(value)).map((text) => text.toLowerCase())
  const others = new Map(Object.entries(toRecord(other)).map(([key, values]) => [key.toLowerCase(), lower(values)]))
  const difference = new Dict()
  for (const [key, values] of Object.entries(toRecord(from))) {
    const missing = texts(fromJs(values)).filter((value) => !others.get(key.toLowerCase())?.includes(value.toLowerCase()))
    if (missing.length > 0) difference.set(key, missing)
  }
  return difference
}

/** `validation.any[…]` is only ever handed to `config.get`, which does not check it. */
class AnyValidator extends HostObject {
  readonly typeName = 'validator'

  override getItem(): Value {
    return this
  }
}

export const conversions: Readonly<Record<string, Value>> = {
  return: returnFunction,
  modules,
  dbt_version: DBT_VERSION,
  validation: hostObject('validation', { any: new AnyValidator() }),
  fromjson: hostFunction('fromjson', ['string', 'default?'], (text, fallback) => orElse(fallback, () => fromJson(str(text)))),
  tojson: hostFunction('tojson', ['value', 'default?', 'sort_keys?'], (value, fallback, sortKeys) =>
    orElse(fallback, () => toJson(value, { sortKeys: isTruthy(sortKeys ?? false) })),
  ),
  fromyaml: hostFunction('fromyaml', ['value', 'default?'], (text, fallback) =>
    orElse(fallback, () => fromJs(parseYaml(str(text), 'fromyaml()'))),
  ),
  toyaml: hostFunction('toyaml', ['value', 'default?', 'sort_keys?'], (value, fallback, sortKeys) =>
    orElse(fallback, () => dumpYaml(toJs(value), { sortKeys: isTruthy(sortKeys ?? false) })),
  ),
  set: hostFunction('set', ['value', 'default?'], (value, fallback) => orElse(fallback, () => new PySet(iterate(value)))),
  set_strict: hostFunction('set_strict', ['value'], (value) => new PySet(iterate(value))),
  zip: new HostFunction('zip', (args, kwargs) => orElse(kwargs.get('default'), () => zip(args))),
  zip_strict: new HostFunction('zip_strict', zip),
  local_md5: hostFunction('local_md5', ['value'], (value) => createHash('md5').update(str(value)).digest('hex')),
  diff_of_two_dicts: hostFunction('diff_of_two_dicts', ['dict_a', 'dict_b'], diffOfTwoDicts),
  try_or_compiler_error: new HostFunction(
    'try_or_compiler_error',
    async ([message = '', callee = null, ...args], kwargs, site) => {
      try {
        return await callValue(callee, args, kwargs, site)
      } catch (error) {
        return error instanceof DvtError ? fail('raised', str(message)) : Promise.reject(error as Error)
      }
    },
  ),
}
