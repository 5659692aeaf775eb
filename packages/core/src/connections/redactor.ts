export const mask = '*****'

/** Below this length a secret is masked only as a whole word, or `pw` would spoil every word that holds it. */
const wholeWordBelow = 8

/** A password that is a plain word, and so may also be part of a name. */
const plainWord = /^[a-z]{1,12}$/

/** Fields that name things, in which plain words are not masked. Masking `test` in `test.shop.unique_id` would break the file and give the password away. */
const namingKeys: ReadonlySet<string> = new Set([
  'unique_id',
  'uniqueId',
  'resource_type',
  'resourceType',
  'kind',
  'level',
  'logPath',
  'name',
  'package_name',
  'status',
  'connection',
  'target',
  'path',
  'original_file_path',
  'fqn',
  'depends_on',
  'parent_map',
  'child_map',
  'dbt_schema_version',
])

function literal(text: string): string {
  return text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}

/** Every way in which a URL, an SQL literal or JSON spells the character. Encoders differ on which characters they touch. */
function characterPattern(character: string): string {
  if (/[A-Za-z0-9]/.test(character)) return character
  const percent = Buffer.from(character).toString('hex').replaceAll(/../g, '%$&')
  const spellings = new Set([percent.toUpperCase(), percent, JSON.stringify(character).slice(1, -1), `\\${character}`])
  if (character === "'" || character === '"') spellings.add(character + character)
  if (character === ' ') spellings.add('+')
  return `(?:${[...spellings.add(character)].map(literal).join('|')})`
}

function patternOf(secret: string): string {
  const pattern = secret.replaceAll(/./gsu, characterPattern)
  return secret.length < wholeWordBelow ? `(?<![A-Za-z0-9_])${pattern}(?![A-Za-z0-9_])` : pattern
}

function anyOf(secrets: readonly string[]): RegExp | undefined {
  // Longest first, so that a secret which starts with another is masked whole.
  const sorted = secrets.toSorted((a, b) => b.length - a.length)
  return sorted.length === 0 ? undefined : new RegExp(sorted.map(patternOf).join('|'), 'g')
}

/** Masks every known secret. Console lines, the log file and artifacts all pass through the run's one redactor. */
export class Redactor {
  readonly #secrets = new Set<string>()
  #pattern: RegExp | undefined
  #patternForNames: RegExp | undefined

  /** As in dbt, the value of any variable named `DBT_ENV_SECRET…` is a secret. */
  constructor(env: Readonly<Record<string, string | undefined>> = {}) {
    for (const [name, value] of Object.entries(env)) if (name.startsWith('DBT_ENV_SECRET') && value) this.add(value)
  }

  add(secret: string): void {
    if (secret.trim() === '' || this.#secrets.has(secret)) return
    this.#secrets.add(secret)
    this.#pattern = anyOf([...this.#secrets])
    this.#patternForNames = anyOf([...this.#secrets].filter((known) => !plainWord.test(known)))
  }

  text(text: string): string {
    return this.#pattern ? text.replaceAll(this.#pattern, mask) : text
  }

  /** A copy of plain data with its text masked. Keys stay. */
  data<Data>(data: Data): Data {
    return this.#pattern ? (this.#masked(data, this.#pattern) as Data) : data
  }

  /** `data`, for JSON text. */
  json(text: string): string {
    // JSON doubles the backslashes of a form that is already escaped.
    const clean = this.text(text) === text && !(text.includes('\\\\') && this.#pattern)
    return clean ? text : JSON.stringify(this.#masked(JSON.parse(text), this.#pattern))
  }

  #masked(value: unknown, pattern: RegExp | undefined): unknown {
    if (!pattern) return value
    if (typeof value === 'string') return value.replaceAll(pattern, mask)
    if (Array.isArray(value)) return value.map((item) => this.#masked(item, pattern))
    if (value === null || typeof value !== 'object' || value instanceof Date) return value
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        key,
        this.#masked(item, namingKeys.has(key) ? this.#patternForNames : pattern),
      ]),
    )
  }
}
