const name = String.raw`((?:\x60[^\x60]*\x60|[\w.])+)`
const verbs = String.raw`insert\s+(?:into|overwrite)(?:\s+table)?|merge\s+into|(?:create|replace|truncate|alter)\s+table(?:\s+if\s+not\s+exists)?`
const writes = new RegExp(
  String.raw`^(?:\s|--.*\n|/\*(?:[^*]|\*(?!/))*\*/)*(?:create\s+or\s+)?(?:${verbs})\s+${name}(?:\s+rename\s+to\s+${name})?`,
  'i',
)

/** For each server, the tables that this process has changed, in order. */
const changes = new Map<string, { readonly table: string; readonly by: StaleTables }[]>()

/**
 * A Spark session remembers the files of each table that it has read, and hears nothing of what other sessions write.
 * It would give the old rows, so it must refresh those tables first.
 */
export class StaleTables {
  readonly #changes: NonNullable<ReturnType<typeof changes.get>>
  #seen: number

  constructor(server: string) {
    this.#changes = changes.get(server) ?? []
    changes.set(server, this.#changes)
    this.#seen = this.#changes.length
  }

  ran(statement: string): void {
    const [, changed, renamed = changed] = writes.exec(statement) ?? []
    // Only the session that made a staging table ever reads it.
    if (renamed && !/\bdvt_[0-9a-f]{10}_\w+[spx]$/.test(renamed)) this.#changes.push({ table: renamed, by: this })
  }

  /** The tables that other sessions have changed since the last call. */
  take(): Set<string> {
    const news = this.#changes.slice(this.#seen)
    this.#seen = this.#changes.length
    return new Set(news.flatMap(({ table, by }) => (by === this ? [] : [table])))
  }
}
