import type { Site, SiteNode } from '../site.ts'

/** The site, indexed. */
export interface Project {
  readonly site: Site
  readonly nodes: ReadonlyMap<string, SiteNode>
  children(id: string): readonly SiteNode[]
  parents(id: string): readonly SiteNode[]
  /** The class that colours an element by a connection. */
  colour(connection: string | undefined): string
}

const colours = 10

export function indexSite(site: Site): Project {
  const nodes = new Map(site.nodes.map((node) => [node.id, node]))
  const children = new Map<string, SiteNode[]>(site.nodes.map((node) => [node.id, []]))
  for (const node of site.nodes) for (const parent of node.parents) children.get(parent.id)?.push(node)
  const classes = new Map(site.connections.map(({ name }, index) => [name, `colour-${index % colours}`]))
  return {
    site,
    nodes,
    children: (id) => children.get(id) ?? [],
    parents: (id) => nodes.get(id)?.parents.flatMap((parent) => nodes.get(parent.id) ?? []) ?? [],
    colour: (connection) => classes.get(connection ?? '') ?? 'colour-none',
  }
}

/** The node, everything that it is built from, and everything built from it. */
export function lineageOf(project: Project, id: string): ReadonlySet<string> {
  const reach = (next: (id: string) => readonly SiteNode[]): Set<string> => {
    const found = new Set([id])
    for (const each of found) for (const node of next(each)) found.add(node.id)
    return found
  }
  return new Set([...reach(project.parents), ...reach(project.children)])
}

export const linkTo = (id: string): string => `#${encodeURIComponent(id)}`
