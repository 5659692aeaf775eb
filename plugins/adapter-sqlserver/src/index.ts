import { tsqlAdapter } from '@dvt/adapter-kit'

import { bulkCopy } from './bulk-copy.ts'
import { loadDriver } from './driver.ts'

export default tsqlAdapter('sqlserver', { loadRoutes: (dialect) => [bulkCopy(dialect)], loadDriver })
