import { tsqlAdapter } from '@dvt/adapter-kit'

import { copyInto } from './copy-into.ts'
import { loadDriver } from './driver.ts'
import { insert } from './insert.ts'

export default tsqlAdapter('fabric', { loadRoutes: (dialect) => [copyInto(dialect), insert(dialect)], loadDriver })
