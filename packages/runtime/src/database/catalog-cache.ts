import type { Names, RelationInfo, RelationName } from '@dvt/adapter-sdk'

type Listing = Map<string, RelationInfo>

/** What is known of one output's schemas, shared by a run's nodes so that each schema is listed once. */
export class CatalogCache {
  private readonly names: Names
  private readonly listings = new Map<string, Promise<Listing>>()
  /** Schemas that exist, or are being created. */
  readonly schemas = new Map<string, Promise<void>>()
  /** A drop may take views with it, so from then on a listed view is checked before it is believed. */
  viewsInDoubt = false

  constructor(names: Names) {
    this.names = names
  }

  key(name: string | undefined): string {
    return (this.names.ignoresCase.relations ? name?.toLowerCase() : name) ?? ''
  }

  schemaKey({ database, schema }: Omit<RelationName, 'identifier'>): string {
    return `${this.key(database)}\0${this.key(schema)}`
  }

  listing(schema: Omit<RelationName, 'identifier'>, list: () => Promise<readonly RelationInfo[]>): Promise<Listing> {
    const key = this.schemaKey(schema)
    let listing = this.listings.get(key)
    if (!listing) {
      listing = list().then((relations) => new Map(relations.map((relation) => [this.key(relation.identifier), relation])))
      this.listings.set(key, listing)
      listing.catch(() => this.listings.delete(key))
    }
    return listing
  }

  /** `now` is undefined for a relation that has gone. */
  async note(name: RelationName, now: RelationInfo | undefined): Promise<void> {
    const listing = await this.listings.get(this.schemaKey(name))?.catch(() => undefined)
    if (now) listing?.set(this.key(name.identifier), now)
    else listing?.delete(this.key(name.identifier))
  }

  forget(): void {
    this.listings.clear()
  }
}
