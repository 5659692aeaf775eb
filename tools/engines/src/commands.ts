import { execFile } from 'node:child_process'
import { promisify } from 'node:util'

export interface Command {
  readonly file: string
  readonly args: readonly string[]
  readonly env?: Readonly<Record<string, string>>
  readonly cwd?: string
  readonly uid?: number
  readonly gid?: number
}

/** Resolves to standard output. A failure's message holds standard error. */
export async function runCommand(command: Command, input: string = ''): Promise<string> {
  const { file, args, env, ...options } = command
  const running = promisify(execFile)(file, args, { ...options, env: { ...process.env, ...env }, maxBuffer: 1 << 28 })
  // A program that exits early closes its input; its exit code tells why.
  running.child.stdin?.on('error', () => undefined).end(input)
  return (await running).stdout
}

export function succeeds(command: Command): Promise<boolean> {
  return runCommand(command).then(
    () => true,
    () => false,
  )
}
