import { randomUUID } from 'node:crypto'

import { serverNames } from './recipes/index.ts'
import { stopSharedServer } from './shared-servers.ts'

/** Tests start servers as they need them. This stops those when the run ends, and leaves any started by hand. */
export default function setup(): () => Promise<void> {
  const run = randomUUID()
  process.env.DVT_TEST_RUN = run
  return async () => {
    await Promise.all(serverNames.map((name) => stopSharedServer(name, run)))
  }
}
