export interface Schedule {
  /** Every vertex's parents. A vertex that is not a job only passes order, and failure, on to its children. */
  readonly parents: ReadonlyMap<string, readonly string[]>
  /** The vertices to run, each with the connections on which it takes a thread. */
  readonly jobs: ReadonlyMap<string, readonly string[]>
  readonly threads: (connection: string) => number
  /** Resolves to whether its children may run. It must not reject. */
  readonly run: (id: string) => Promise<boolean>
  /** `failed` is the ancestor that failed; undefined if the run was stopped. */
  readonly skip: (id: string, failed: string | undefined) => void
  /** Once it aborts, nothing more is started. */
  readonly stop: AbortSignal
}

/** Runs each job as soon as its parents have finished and all of its connections have a thread free. */
export function runSchedule({ parents, jobs, threads, run, skip, stop }: Schedule): Promise<void> {
  const waitingFor = new Map<string, number>()
  const children = new Map<string, string[]>([...parents.keys()].map((id) => [id, []]))
  for (const [id, ids] of parents) {
    const present = [...new Set(ids)].filter((parent) => parents.has(parent))
    waitingFor.set(id, present.length)
    for (const parent of present) children.get(parent)?.push(id)
  }

  const failedAncestor = new Map<string, string>()
  const busy = new Map<string, number>()
  const unblocked = [...parents.keys()].filter((id) => waitingFor.get(id) === 0)
  // One queue for each set of connections, so that finding a job that fits does not scan thousands that do not.
  const queues = new Map<string, { readonly connections: readonly string[]; readonly ids: string[] }>()
  let running = 0

  function finish(id: string, failed: string | undefined): void {
    for (const child of children.get(id) ?? []) {
      if (failed !== undefined && !failedAncestor.has(child)) failedAncestor.set(child, failed)
      const left = (waitingFor.get(child) ?? 0) - 1
      waitingFor.set(child, left)
      if (left === 0) unblocked.push(child)
    }
  }

  function admit(id: string): void {
    const connections = jobs.get(id)
    const failed = failedAncestor.get(id)
    if (!connections || failed !== undefined || stop.aborted) {
      if (connections) skip(id, failed)
      finish(id, failed)
      return
    }
    const key = JSON.stringify(connections.toSorted())
    const queue = queues.get(key) ?? { connections, ids: [] }
    queues.set(key, queue)
    queue.ids.push(id)
  }

  function occupy(connections: readonly string[], change: 1 | -1): void {
    running += change
    for (const connection of connections) busy.set(connection, (busy.get(connection) ?? 0) + change)
  }

  return new Promise((resolve, reject) => {
    function start(id: string, connections: readonly string[]): void {
      occupy(connections, 1)
      run(id)
        .then((succeeded) => {
          occupy(connections, -1)
          finish(id, succeeded ? undefined : id)
          advance()
        })
        .catch(reject)
    }

    function advance(): void {
      if (stop.aborted) for (const { ids } of queues.values()) unblocked.push(...ids.splice(0))
      for (const id of unblocked) admit(id)
      unblocked.length = 0
      // Jobs that need several connections go first, or a stream of single ones would keep them waiting to the end.
      for (const { connections, ids } of [...queues.values()].toSorted((a, b) => b.connections.length - a.connections.length)) {
        while (connections.every((connection) => (busy.get(connection) ?? 0) < threads(connection))) {
          const id = ids.shift()
          if (id === undefined) break
          start(id, connections)
        }
      }
      if (running === 0) resolve()
    }

    advance()
  })
}
