import { type GraphMember, graphMembers } from '@dvt/project'

import { saveManifest } from '../artifacts.ts'
import type { Invocation } from '../invocation.ts'
import { problemsOf } from '../problems.ts'
import type { ListedNode, Listing } from '../results.ts'
import { warnNothingToDo } from '../run-jobs.ts'
import { selectMembers } from '../selection.ts'

const listedByDefault = [
  'model',
  'snapshot',
  'seed',
  'test',
  'source',
  'exposure',
  'metric',
  'semantic_model',
  'saved_query',
  'unit_test',
]

/** Nothing runs, so nothing else would show what is wrong with these. Returns whether the project is sound. */
function reportErrors(invocation: Invocation, members: readonly GraphMember[]): boolean {
  const errors = members.flatMap(({ dvt }) => dvt.errors.flatMap((error) => problemsOf(error, { file: dvt.file })))
  const distinct = new Map(errors.map((problem) => [JSON.stringify(problem), problem]))
  for (const problem of distinct.values()) invocation.emit({ kind: 'error', problem })
  return errors.length === 0 && invocation.project.errors.length === 0
}

function listed(member: GraphMember): ListedNode {
  const { dvt: _facts, ...entry } = member
  const version = 'version' in member && member.resource_type === 'model' && member.version !== null ? `.v${member.version}` : ''
  const name = member.resource_type === 'source' ? `${member.source_name}.${member.name}` : `${member.name}${version}`
  const byName = !('raw_code' in member)
  const selector = byName ? `${member.resource_type}:${member.package_name}.${name}` : member.fqn.join('.')
  return { selector, name, path: member.original_file_path, entry }
}

export async function list(invocation: Invocation): Promise<Listing> {
  const asked = invocation.options.resourceTypes ?? []
  const types = asked.includes('all') || asked.includes('analysis') ? [...listedByDefault, 'analysis'] : listedByDefault
  const members = selectMembers(invocation, { types }).toSorted((a, b) => (a.unique_id < b.unique_id ? -1 : 1))
  if (members.length === 0) warnNothingToDo(invocation)
  saveManifest(invocation)
  return { success: reportErrors(invocation, members), nodes: members.map(listed) }
}

/** Writes manifest.json. It connects to nothing. */
export async function parse(invocation: Invocation): Promise<{ readonly success: boolean }> {
  saveManifest(invocation)
  return { success: reportErrors(invocation, graphMembers(invocation.project.manifest)) }
}
