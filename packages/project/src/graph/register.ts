import { fault } from '../faults.ts'
import { type GraphMember, type Manifest } from '../manifest/manifest.ts'
import { isRefable } from './lookup.ts'

function sectionOf(manifest: Manifest, member: GraphMember): Record<string, GraphMember> {
  switch (member.resource_type) {
    case 'source':
      return manifest.sources
    case 'unit_test':
      return manifest.unit_tests
    case 'exposure':
      return manifest.exposures
    case 'metric':
      return manifest.metrics
    case 'semantic_model':
      return manifest.semantic_models
    case 'saved_query':
      return manifest.saved_queries
    default:
      return manifest.nodes
  }
}

export function disable(manifest: Manifest, member: GraphMember): void {
  const section = sectionOf(manifest, member)
  if (section[member.unique_id] === member) delete section[member.unique_id]
  member.config.enabled = false
  ;(manifest.disabled[member.unique_id] ??= []).push(member)
}

/** Of two members with one name, the first stays and carries the error, so neither is built. */
export function register(manifest: Manifest, member: GraphMember): void {
  if (member.config.enabled === false) return disable(manifest, member)
  const section = sectionOf(manifest, member)
  const id = member.unique_id
  const name = id.slice(id.indexOf('.'))
  const earlier = isRefable(member)
    ? (section[`model${name}`] ?? section[`seed${name}`] ?? section[`snapshot${name}`])
    : section[id]
  if (!earlier) return void (section[id] = member)
  const message = `The name "${member.name}" is also taken by the ${member.resource_type.replace('_', ' ')} at ${member.dvt.file}:${member.dvt.line}.`
  earlier.dvt.errors.push(
    fault('duplicate', message, 'Rename, disable or remove one of the two.', { file: earlier.dvt.file, line: earlier.dvt.line }),
  )
}
