import { HostFunction, hostFunction, hostObject, str, type Value } from '@dvt/jinja'

import { fail } from '../errors.ts'
import { field } from '../values/convert.ts'
import type { Context } from './context.ts'

/** dbt has some twenty ways to raise. They differ only in the class of the exception, which a template cannot see. */
export function exceptionsObject(context: Context): Value {
  return hostObject('exceptions', (name) => {
    if (name === 'warn') {
      return hostFunction(name, ['msg', 'node?'], (message) => {
        context.warn('warned', str(message))
        return ''
      })
    }
    if (name === 'relation_wrong_type') {
      return hostFunction(name, ['relation', 'expected_type', 'model?'], (relation, expected) =>
        fail(
          'raised',
          `${str(relation)} exists as a ${str(field(relation, 'type'))}, and not as a ${str(expected)}. Drop it, or run with --full-refresh.`,
        ),
      )
    }
    return new HostFunction(name, (args, kwargs) => {
      const message = str(kwargs.get('msg') ?? args[0] ?? '')
      return fail('raised', /^raise_\w+_error$|^raise_not_implemented$/.test(name) ? message : `${name}: ${message}`)
    })
  })
}
