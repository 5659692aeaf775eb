const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** A wrapper such as npm passes on the Ctrl-C that the terminal has already sent, and that echo is not a second request. */
const echoMs = 500

/** Calls `stop` on the first signal, and ends the process on the second. Returns the function that stops listening. */
export function onInterrupt(stop: () => void): () => void {
  let first: number | undefined
  const listener = (signal: NodeJS.Signals): void => {
    if (first === undefined) {
      first = performance.now()
      stop()
    } else if (performance.now() - first > echoMs) {
      // `process.exit` would wait for a DuckDB statement on the thread pool.
      stopListening()
      process.kill(process.pid, signal)
    }
  }
  function stopListening(): void {
    for (const signal of signals) process.off(signal, listener)
  }
  for (const signal of signals) process.on(signal, listener)
  return stopListening
}
