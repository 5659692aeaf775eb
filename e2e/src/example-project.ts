import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'

import { copyProject, type TestProject } from './test-project.ts'

const inRepository = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url))

/** A copy of the example project, after `npm run demo`'s script has run on it. */
export async function runDemo(): Promise<{ readonly project: TestProject; readonly printed: string }> {
  const project = copyProject(inRepository('examples/bookshop'), {})
  project.write('profiles.yml', readFileSync(inRepository('examples/bookshop/profiles.yml'), 'utf8'))
  const { stdout } = await promisify(execFile)(process.execPath, [inRepository('tools/build/demo.mjs'), project.path()])
  return { project, printed: stdout }
}
