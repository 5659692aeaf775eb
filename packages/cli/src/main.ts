import manifest from '../package.json' with { type: 'json' }

/** Resolves once the stream has taken all that was written to it. */
function drained(stream: NodeJS.WriteStream): Promise<void> {
  return new Promise((resolve) => stream.write('', () => resolve()))
}

/** Runs one command line, and ends the process with its exit code. */
export async function main(argv: readonly string[]): Promise<void> {
  // `dvt run | head` closes the pipe early, which is no reason to abandon a load half way.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined)
  // Node exits with 0 when nothing is left to wait for, even if the command has not finished.
  process.once('beforeExit', () => {
    process.stderr.write(
      'DVT900\n  dvt stopped before the command had finished.\n  Fix: Please report it, with the end of logs/dvt.log.\n',
    )
    process.exitCode = 2
  })
  const { dispatch } = await import('./dispatch.ts')
  const code = await dispatch(argv, manifest.version)
  await Promise.all([drained(process.stdout), drained(process.stderr)])
  // A driver's stray socket or timer must not keep a finished job alive.
  process.exit(code)
}
