import { describeConformance } from '@dvt/adapter-tests'

import adapter from './index.ts'
import { startStandIn } from './testing/stand-in.ts'

const needSql = `sessions types names catalog routes publishing incremental native macros cancellation`.split(' ')
const errors = ['bad SQL', 'a missing table', 'a missing column', 'a read that fails does not look finished']
const refused = [
  'hugeint_39_digits',
  'date_bc',
  'date_infinity',
  'timestamp_bc',
  'timestamp_infinity',
  'timestamp_ns',
  'list',
  'list_of_text',
]

describeConformance(adapter, {
  open: startStandIn,
  refuses: Object.fromEntries(refused.map((name) => [`types/${name}`, 'DVT031'])),
  cannotRun: {
    ...Object.fromEntries([...needSql, ...errors.map((name) => `errors/${name}`)].map((id) => [id, 'the stand-in runs no SQL'])),
    'errors/a server that is down': 'the driver takes a quarter of a minute to give up',
  },
  wrongCredentials: { method: 'oauth-secrets', token: "made/up'pw-7731", refresh_token: undefined },
  unreachable: (port) => ({ api_endpoint: `http://127.0.0.1:${port}` }),
})
