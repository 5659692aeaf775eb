import { duckdbMessage } from '@dvt/adapter-kit'
import { DvtError, engineError } from '@dvt/adapter-sdk'

export function profileError(message: string, fix: string, cause?: unknown): DvtError {
  return new DvtError({ code: 'DVT103', message, fix, cause, place: { file: 'profiles.yml' } })
}

export function attachError(error: unknown, file: string): DvtError {
  const message = duckdbMessage(error)
  if (/Could not set lock|used by another process/.test(message)) {
    const holder = /held in (.*? \(PID \d+\))/.exec(message)?.[1] ?? 'another process'
    const fix = 'Close it there, then run again. While one process writes a DuckDB file, no other may open it.'
    return engineError('busy', `${file} is open in ${holder}.`, { cause: error, fix })
  }
  const fix = "Check 'path' in profiles.yml: it must name a DuckDB file, in a folder that you may use."
  return engineError('unreachable', `Cannot open ${file}: ${message}`, { cause: error, fix, transient: false })
}
