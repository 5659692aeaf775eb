import { describeConformance } from '@dvt/adapter-tests'

import motherduck from './index.ts'
import { overLocalFile } from './testing/stand-in.ts'

describeConformance(process.env['DVT_TEST_MOTHERDUCK'] ? motherduck : overLocalFile, {
  open: () => ({ profile: { type: 'motherduck', path: 'md:analytics' } }),
  wrongCredentials: { token: 'wrong-token' },
  cannotRun: { 'errors/wrong credentials': 'a local file asks for no token' },
})
