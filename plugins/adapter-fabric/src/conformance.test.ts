import { describeConformance } from '@dvt/adapter-tests'
import azure from '@dvt/storage-azure'

import fabric from './index.ts'

const refused = [
  'nan',
  'infinity',
  'double_extremes',
  'hugeint_39_digits',
  'date_bc',
  'date_infinity',
  'timestamp_bc',
  'timestamp_infinity',
  'timestamp_ns',
  'timestamptz',
  'timestamptz_far',
]

describeConformance(fabric, {
  storages: [azure],
  refuses: Object.fromEntries(refused.map((name) => [`types/${name}`, 'DVT031'])),
  wrongCredentials: { authentication: 'ActiveDirectoryAccessToken', access_token: 'not-a-token' },
  unreachable: (port) => ({ server: '127.0.0.1', port }),
})
