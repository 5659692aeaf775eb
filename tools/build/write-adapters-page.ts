import { writeFileSync } from 'node:fs'

import { adaptersPage, pageFile } from './adapters-page.ts'

writeFileSync(pageFile, await adaptersPage())
