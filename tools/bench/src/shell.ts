import { runCommand } from '@dvt/test-engines'

export const word = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`

/** Native clients are run as people run them: through pipes and redirections. */
export function shell(line: string): Promise<string> {
  return runCommand({ file: 'bash', args: ['-o', 'pipefail', '-ec', line] })
}
