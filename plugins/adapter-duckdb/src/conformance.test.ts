import { describeConformance } from '@dvt/adapter-tests'

import duckdb from './index.ts'

describeConformance(duckdb, { open: () => ({ profile: { path: 'shop.duckdb' } }) })
