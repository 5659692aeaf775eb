// What Jinja sees inside a YAML file: no macros and no adapter, so a render never waits.
import { DvtError } from '@dvt/adapter-sdk'
import {
  fromJs,
  fromJson,
  hostFunction,
  isTruthy,
  iterate,
  modules,
  PySet,
  str,
  toJs,
  toJson,
  Tuple,
  HostFunction,
  type Value,
} from '@dvt/jinja'

import { own, type Dict } from '../data.ts'
import { didYouMean, fault } from '../faults.ts'
import { md5 } from '../files/read-text.ts'
import { dumpYaml, parseYaml } from '../files/yaml.ts'
import { DBT_VERSION } from '../manifest/manifest.ts'
import type { Invocation } from '../project.ts'

export type YamlContext = Readonly<Record<string, Value>>

function orDefault(fallback: Value | undefined, attempt: () => Value): Value {
  try {
    return attempt()
  } catch (error) {
    if (error instanceof DvtError) return fallback ?? null
    throw error
  }
}

/** `secrets` is true for profiles.yml and packages.yml, the only files whose values reach no artifact. */
export function yamlContext(invocation: Invocation, vars: Dict, secrets = false): YamlContext {
  return {
    dbt_version: DBT_VERSION,
    modules,
    env_var: hostFunction('env_var', ['var', 'default?'], (name, fallback) => envVar(invocation, str(name), fallback, secrets)),
    var: hostFunction('var', ['name', 'default?'], (name, fallback) => {
      if (Object.hasOwn(vars, str(name))) return fromJs(vars[str(name)])
      if (fallback !== undefined) return fallback
      throw fault(
        'missing-var',
        `The variable "${str(name)}" is not set.${didYouMean(str(name), Object.keys(vars))}`,
        'Pass it in --vars, or give var() a default. Only properties files and SQL see the `vars` of dbt_project.yml.',
      )
    }),
    fromjson: hostFunction('fromjson', ['string', 'default?'], (text, fallback) =>
      orDefault(fallback, () => fromJson(str(text))),
    ),
    fromyaml: hostFunction('fromyaml', ['value', 'default?'], (text, fallback) =>
      orDefault(fallback, () => fromJs(parseYaml(str(text), 'fromyaml'))),
    ),
    tojson: hostFunction('tojson', ['value', 'default?', 'sort_keys?'], (value, fallback, sort) =>
      orDefault(fallback, () => toJson(value, { sortKeys: isTruthy(sort ?? false) })),
    ),
    toyaml: hostFunction('toyaml', ['value', 'default?', 'sort_keys?'], (value, _, sort) =>
      dumpYaml(toJs(value), { sortKeys: isTruthy(sort ?? false) }),
    ),
    local_md5: hostFunction('local_md5', ['value'], (value) => md5(str(value))),
    set: hostFunction('set', ['value', 'default?'], (value, fallback) => orDefault(fallback, () => new PySet(iterate(value)))),
    zip: new HostFunction('zip', (args) => {
      const lists = args.map(iterate)
      const length = lists.length > 0 ? Math.min(...lists.map((list) => list.length)) : 0
      return Array.from({ length }, (_, index) => new Tuple(lists.map((list) => list[index] ?? null)))
    }),
    ...invocation.globals,
  }
}

function envVar(invocation: Invocation, name: string, fallback: Value | undefined, secrets: boolean): Value {
  const secret = name.startsWith('DBT_ENV_SECRET')
  if (secret && !secrets) {
    throw fault(
      'env-var',
      `${name} is a secret, and only profiles.yml and packages.yml may read secrets.`,
      'Use a variable whose name does not begin with DBT_ENV_SECRET.',
    )
  }
  const value = own(invocation.env, name)
  if (value !== undefined && secret) invocation.onSecret?.(value)
  if (value !== undefined) return value
  if (fallback !== undefined) return fallback
  throw fault(
    'env-var',
    `The environment variable ${name} is not set.${didYouMean(name, Object.keys(invocation.env))}`,
    'Set it, or give env_var() a default.',
  )
}
