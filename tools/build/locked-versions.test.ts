import { expect, it } from 'vitest'

import { lockedVersions } from './locked-versions.mjs'

it('fixes what a driver reaches at the versions that it reaches, unless there are two', () => {
  const packages = {
    'plugins/p/node_modules/driver': {
      version: '2.0.0',
      dependencies: { wire: '^1', text: '^1' },
      optionalDependencies: { gone: '1' },
    },
    'node_modules/driver': { version: '1.0.0' },
    'node_modules/wire': { version: '1.4.0', dependencies: { text: '^2', wire: '*' } },
    'node_modules/wire/node_modules/text': { version: '2.0.0' },
    'node_modules/text': { version: '1.0.0' },
    'node_modules/unrelated': { version: '9.0.0' },
  }
  expect(lockedVersions({ packages }, 'plugins/p', ['driver'])).toEqual({ driver: '2.0.0', wire: '1.4.0' })
})
