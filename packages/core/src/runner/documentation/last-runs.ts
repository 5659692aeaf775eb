import { readFileSync } from 'node:fs'
import { join } from 'node:path'

import { z } from '@dvt/adapter-sdk'
import { type ArtifactRun, type Project, writeArtifact } from '@dvt/project'

import type { NodeResult } from '../results.ts'

const fileName = 'dvt_last_runs.json'

const lastRun = z.object({
  status: z.string(),
  at: z.string(),
  seconds: z.number(),
  rows: z.number().optional(),
  extractions: z.array(z.object({ connection: z.string(), relation: z.string(), rows: z.number() })),
})

const lastRuns = z.object({ version: z.literal(1), target: z.string(), nodes: z.record(z.string(), lastRun) })

export type LastRun = z.infer<typeof lastRun>

/** Each node's latest result on this target. run_results.json holds only the last command's, so `dvt test` would erase `dvt run`'s. */
export function readLastRuns(project: Project): Readonly<Record<string, LastRun>> {
  try {
    const { target, nodes } = lastRuns.parse(JSON.parse(readFileSync(join(project.config.targetPath, fileName), 'utf8')))
    return target === project.profile.target ? nodes : {}
  } catch {
    // Missing, damaged or of another version. It only adds figures to the lineage page.
    return {}
  }
}

export function saveLastRuns(project: Project, run: ArtifactRun, results: readonly NodeResult[]): void {
  const nodes = { ...readLastRuns(project) }
  for (const { node, status, startedAt: at, seconds, rowsAffected: rows, movement } of results) {
    const extractions = movement?.extractions.map(({ sql: _sql, ...counted }) => counted) ?? []
    if (status !== 'skipped') nodes[node.uniqueId] = { status, at, seconds, rows, extractions }
  }
  writeArtifact(project, run, fileName, { version: 1, target: project.profile.target, nodes })
}
