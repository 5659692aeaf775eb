import { closeSync, mkdirSync, openSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const maxBytes = 10 * 1024 * 1024

export interface LogFile {
  write(line: string): void
  close(): void
}

/** Appends to dvt.log, after setting aside one that has grown large. A log that cannot be written is reported once, and stops nothing. */
export function openLogFile(folder: string, onFailure: (reason: string) => void): LogFile {
  const path = join(folder, 'dvt.log')
  const pending: string[] = []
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
  function flush(): void {
    const text = pending.splice(0).join('')
    attempt(() => descriptor !== undefined && writeFileSync(descriptor, text))
  }

  return {
    // Lines wait only for the end of this turn of the event loop, so the log of a killed run ends where the run did.
    write(line) {
      if (pending.push(`${line}\n`) === 1) setImmediate(flush)
    },
    close() {
      flush()
      attempt(() => descriptor !== undefined && closeSync(descriptor))
      descriptor = undefined
    },
  }
}
