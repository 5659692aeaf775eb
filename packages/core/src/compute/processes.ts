import { createHash, randomBytes } from 'node:crypto'
import { hostname } from 'node:os'

export function shortHash(text: string, length: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length)
}

/** Tells this machine's leftovers from those of another that shares the folder or the schema. */
export const machineId: string = shortHash(hostname(), 4)

/** A file name that says which process made it. */
export function ownedName(): string {
  return `${machineId}-${process.pid}-${randomBytes(4).toString('hex')}`
}

/** Whether the process behind an `ownedName` is known to have ended. */
export function isAbandoned(name: string): boolean {
  const [machine, pid] = name.split('-')
  if (machine !== machineId || !(Number(pid) > 0)) return false
  try {
    process.kill(Number(pid), 0)
    return false
  } catch (error) {
    return error instanceof Error && 'code' in error && error.code === 'ESRCH'
  }
}
