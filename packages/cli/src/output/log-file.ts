import { closeSync, mkdirSync, openSync, renameSync, statSync, writeSync } from 'node:fs'
import { join } from 'node:path'

const maxBytes = 10 * 1024 * 1024

export interface LogFile {
  write(line: string): void
  close(): void
}

/** Appends to dvt.log, after setting aside one that has grown large. A log that cannot be written is reported once, and stops nothing. */
export function openLogFile(folder: string, onFailure: (reason: string) => void): LogFile {
  const path = join(folder, 'dvt.log')
  let descriptor: number | undefined

  function attempt(step: () => void): void {
    try {
      step()
    } catch (error) {
      descriptor = undefined
      onFailure(error instanceof Error ? error.message : String(error))
    }
  }

  attempt(() => {
    mkdirSync(folder, { recursive: true })
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > maxBytes) renameSync(path, `${path}.1`)
    descriptor = openSync(path, 'a')
  })
  return {
    // Unbuffered, so that the log of a killed run ends where the run did.
    write: (line) => attempt(() => descriptor !== undefined && writeSync(descriptor, `${line}\n`)),
    close: () => attempt(() => descriptor !== undefined && closeSync(descriptor)),
  }
}
