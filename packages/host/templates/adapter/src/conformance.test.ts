import { describeConformance } from '@dvt/adapter-tests'

import adapter from './index.ts'

const noSuchType = ['timetz', 'timestamp_ns', 'interval', 'list', 'list_of_text', 'list_of_lists', 'struct', 'map', 'text_nul']

// With DVT_TEST_ACME set to an output as JSON, the suite runs on that server instead.
describeConformance(adapter, {
  open: () => ({ profile: { path: 'conformance.db' } }),
  // The suite assumes that everything works. What is listed here must fail, with this code.
  refuses: Object.fromEntries(noSuchType.map((name) => [`types/${name}`, 'DVT031'])),
})
