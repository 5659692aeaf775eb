import { DvtError, engineError, type EngineFailure } from '@dvt/adapter-sdk'

const failures: readonly (readonly [RegExp, EngineFailure])[] = [
  [/^Catalog Error: (Table|View|Schema|Catalog) .*does not exist|^Binder Error: Catalog .*does not exist/i, 'missing-relation'],
  [/^Binder Error: .*(Referenced column|does not have a column|Column .* does not exist)/, 'missing-column'],
  [/^INTERRUPT Error/i, 'cancelled'],
  [/^Transaction\w* Error: .*conflict/i, 'busy'],
  [/^Permission Error|read-only mode/, 'permission'],
]

/** DuckDB shows the faulty line, perhaps cut short, with a caret under the fault. */
function offsetOf(message: string, sql: string): number | undefined {
  const [, label = '', number, shown = '', indent = ''] =
    /\n(LINE (\d+): (?:\.\.\.)?)(.*?)(?:\.\.\.)?\n( *)\^/.exec(message) ?? []
  const lines = sql.split('\n')
  const column = lines[Number(number) - 1]?.indexOf(shown) ?? -1
  if (column < 0) return undefined
  return lines.slice(0, Number(number) - 1).reduce((sum, line) => sum + line.length + 1, column + indent.length - label.length)
}

export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/^Failed to [\w ]+: (?=[\w ]+ Error)/, '')
}

export function duckdbError(error: unknown, sql: string): DvtError {
  if (error instanceof DvtError) return error
  const message = messageOf(error)
  const failure = failures.find(([pattern]) => pattern.test(message))?.[1] ?? 'sql'
  return engineError(failure, message, { cause: error, sqlOffset: offsetOf(message, sql) })
}

export function profileError(message: string, fix: string, cause?: unknown): DvtError {
  return new DvtError({ code: 'DVT103', message, fix, cause, place: { file: 'profiles.yml' } })
}

export function attachError(error: unknown, file: string): DvtError {
  const message = messageOf(error)
  if (/Could not set lock|used by another process/.test(message)) {
    const holder = /held in (.*? \(PID \d+\))/.exec(message)?.[1] ?? 'another process'
    const fix = 'Close it there, then run again. While one process writes a DuckDB file, no other may open it.'
    return engineError('busy', `${file} is open in ${holder}.`, { cause: error, fix })
  }
  const fix = "Check 'path' in profiles.yml: it must name a DuckDB file, in a folder that you may use."
  return engineError('unreachable', `Cannot open ${file}: ${message}`, { cause: error, fix, transient: false })
}
