import { pushTo } from '../data.ts'
import type { GraphMember } from '../manifest/manifest.ts'
import type { ManifestNode, RefArgs } from '../manifest/nodes.ts'
import type { SourceNode } from '../manifest/resources.ts'

export function isRefable(
  member: GraphMember,
): member is Extract<ManifestNode, { resource_type: 'model' | 'seed' | 'snapshot' }> {
  return member.resource_type === 'model' || member.resource_type === 'seed' || member.resource_type === 'snapshot'
}

/** Finds members by the names that templates use. */
export interface Lookup {
  readonly refable: ReadonlyMap<string, readonly ManifestNode[]>
  readonly sources: ReadonlyMap<string, readonly SourceNode[]>
  /** Several only if the name is in two other packages. */
  ref(ref: RefArgs, fromPackage: string): ManifestNode[]
  source(sourceName: string, tableName: string, fromPackage: string): SourceNode | undefined
}

export function lookupOf(members: readonly GraphMember[], rootPackage: string, ownPackageFirst: boolean): Lookup {
  const refable = new Map<string, ManifestNode[]>()
  const sources = new Map<string, SourceNode[]>()
  for (const member of members) {
    if (isRefable(member)) pushTo(refable, member.name, member)
    else if (member.resource_type === 'source') pushTo(sources, `${member.source_name}.${member.name}`, member)
  }
  const nearest = <T extends GraphMember>(found: readonly T[], order: readonly string[]): T[] => {
    const owner = order.find((name) => found.some((member) => member.package_name === name))
    return found.filter((member) => owner === undefined || member.package_name === owner)
  }
  return {
    refable,
    sources,
    ref({ name, package: owner, version }, fromPackage) {
      const found = (refable.get(name) ?? []).filter((node) => {
        if (owner !== null && node.package_name !== owner) return false
        return node.resource_type === 'model' ? String(node.version) === String(version ?? node.latest_version) : version === null
      })
      return found.length < 2 ? found : nearest(found, ownPackageFirst ? [fromPackage, rootPackage] : [rootPackage, fromPackage])
    },
    source: (sourceName, tableName, fromPackage) =>
      nearest(sources.get(`${sourceName}.${tableName}`) ?? [], [rootPackage, fromPackage])[0],
  }
}
