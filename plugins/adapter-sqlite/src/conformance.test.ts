import { describeConformance } from '@dvt/adapter-tests'

import sqlite from './index.ts'

const outOfRange = ['nan', 'ubigint_max', 'hugeint_38_digits', 'hugeint_39_digits', 'decimal_19_digits', 'decimal_38_digits']

describeConformance(sqlite, {
  open: () => ({ profile: { type: 'sqlite', schemas_and_paths: { main: 'shop.db' } } }),
  refuses: Object.fromEntries(outOfRange.map((name) => [`types/${name}`, 'DVT031'])),
  notApplicable: {
    'cancellation/stops a running statement': 'the driver cannot interrupt a statement',
    'cancellation/stops a read that is left early': 'a read has finished on the engine before its first row is sent',
  },
})
