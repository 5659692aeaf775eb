import { describeConformance } from '@dvt/adapter-tests'

import athena from './index.ts'

// No engine is behind the stand-in of protocol.test.ts, so the suite runs only on the account in DVT_TEST_ATHENA.
describeConformance(athena)
