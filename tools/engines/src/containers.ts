import { fileURLToPath } from 'node:url'

import { type Command, succeeds } from './commands.ts'

const composeFile = fileURLToPath(new URL('../../../docker/compose.yml', import.meta.url))

export function compose(...args: readonly string[]): Command {
  return { file: 'docker', args: ['compose', '--file', composeFile, ...args] }
}

export function dockerRuns(): Promise<boolean> {
  return succeeds({ file: 'docker', args: ['info'] })
}

/** One of the server's own programs, run inside its container. */
export function inContainer(
  service: string,
  program: string,
  args: readonly string[],
  env: Readonly<Record<string, string>>,
): Command {
  const variables = Object.entries(env).flatMap(([name, value]) => ['--env', `${name}=${value}`])
  return compose('exec', '-T', ...variables, service, program, ...args)
}
