/** Everything that the page shows. Every string is shown as text. */
export interface Site {
  readonly project: string
  readonly target: string
  /** ISO 8601. */
  readonly generatedAt: string
  readonly connections: readonly { readonly name: string; readonly type: string }[]
  readonly nodes: readonly SiteNode[]
}

export interface SiteNode {
  readonly id: string
  readonly name: string
  readonly kind: 'source' | 'seed' | 'model' | 'snapshot' | 'exposure'
  /** Left out for what is stored nowhere. */
  readonly connection?: string
  readonly relation?: string
  readonly materialized?: string
  readonly file: string
  readonly description: string
  readonly tags: readonly string[]
  /** `moves`: the parent's rows leave their connection to be read. */
  readonly parents: readonly { readonly id: string; readonly moves: boolean }[]
  readonly columns: readonly { readonly name: string; readonly type?: string; readonly description: string }[]
  readonly tests: readonly { readonly name: string; readonly column?: string; readonly status?: string }[]
  readonly sql?: string
  readonly compiledSql?: string
  readonly plan?: SitePlan
  readonly lastRun?: { readonly status: string; readonly at?: string; readonly seconds: number; readonly rows?: number }
}

export interface SitePlan {
  readonly path: string
  readonly why: string
  readonly dialect: string
  /** `rows` is from the last run. */
  readonly extractions: readonly {
    readonly connection: string
    readonly relation: string
    readonly sql: string
    readonly rows?: number
  }[]
  readonly keptLocal: readonly { readonly condition: string; readonly why: string }[]
  readonly load?: { readonly route: string; readonly publish: string }
  readonly problems: readonly string[]
}
