import type { Site } from '@dvt/docs-site'
import { type Catalog, writeCatalog } from '@dvt/project'

import { artifactRun, saveManifest } from '../artifacts.ts'
import { readCatalog } from '../documentation/catalog.ts'
import { siteOf } from '../documentation/site.ts'
import type { Invocation } from '../invocation.ts'
import type { CommandOptions } from '../options.ts'
import { selectMembers } from '../selection.ts'
import { plan } from './plan.ts'

export interface DocumentOptions extends CommandOptions {
  /** Whether models are compiled and planned. Default: true. */
  readonly compile?: boolean
  /** Reads no catalog. */
  readonly emptyCatalog?: boolean
}

export interface Documentation {
  /** False if a model has an error or a catalog could not be read. The site is whole apart from those. */
  readonly success: boolean
  readonly targetPath: string
  readonly site: Site
}

const emptyCatalog: Catalog = { nodes: {}, sources: {}, errors: null }

/** Writes manifest.json and catalog.json, and gathers what the lineage page shows. It connects read-only. */
export async function document(invocation: Invocation<DocumentOptions>): Promise<Documentation> {
  const { project, options } = invocation
  const { success, nodes } =
    options.compile === false ? { success: project.errors.length === 0, nodes: [] } : await plan(invocation)
  const members = selectMembers(invocation, { types: ['source', 'seed', 'model', 'snapshot'] })
  const catalog = options.emptyCatalog ? emptyCatalog : await readCatalog(invocation, members)
  for (const problem of nodes.flatMap((node) => node.errors)) invocation.emit({ kind: 'error', problem })
  saveManifest(invocation)
  writeCatalog(project, artifactRun(invocation), catalog)
  return {
    success: success && catalog.errors === null,
    targetPath: project.config.targetPath,
    site: siteOf(invocation, nodes, catalog),
  }
}
