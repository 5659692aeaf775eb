// Both are keyed by real path, and shared by every connection in the process, whichever output it belongs to.

/** Settles when the last writer in the file's queue has finished. */
const lastWriters = new Map<string, Promise<void>>()

/** For each connection that has used the file, when it last held a lock on it. Infinity while it may still. */
const holders = new Map<string, Map<object, number>>()

/** Waits for a turn to write. It joins every file's queue in one step, so two writers can never wait for each other. */
export async function queueToWrite(paths: readonly string[]): Promise<() => void> {
  let release = (): void => {}
  const finished = new Promise<void>((resolve) => (release = resolve))
  const earlier = paths.flatMap((path) => lastWriters.get(path) ?? [])
  for (const path of paths) lastWriters.set(path, finished)
  await Promise.all(earlier)
  return release
}

export function recordHolding(holder: object, paths: readonly string[], until: number): void {
  for (const path of paths) holders.set(path, (holders.get(path) ?? new Map<object, number>()).set(holder, until))
}

export function forgetHolder(holder: object): void {
  for (const times of holders.values()) times.delete(holder)
}

/** Whether a lock that `waiter` has met since `time` may have been this process's own, and so is worth waiting out. */
export function heldByPeer(waiter: object, paths: readonly string[], time: number): boolean {
  return paths.some((path) => [...(holders.get(path) ?? [])].some(([holder, until]) => holder !== waiter && until > time))
}
