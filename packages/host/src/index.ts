import { type Commands, createCommands, type ProjectOptions } from '@dvt/core'

import { defaultPlaces, pluginLookup } from './plugins/lookup.ts'

export { didYouMean } from '@dvt/project'
export { DvtError } from '@dvt/adapter-sdk'
export { problemOf, problemText } from '@dvt/core'
export type {
  CommandOptions,
  Commands,
  Listing,
  LogLevel,
  NodeInfo,
  NodeResult,
  Plan,
  PlannedNode,
  Problem,
  ProjectOptions,
  RunEvent,
  RunSummary,
  Table,
} from '@dvt/core'

/**
 * dvt's commands on one project. Nothing is read until one of them is called.
 *
 *     const project = openProject({ projectDir: 'shop', onEvent: (event) => console.log(event.kind) })
 *     if ((await project.plan()).success) await project.build({ select: ['+report'] })
 */
export function openProject(options: ProjectOptions = {}): Commands {
  return createCommands(pluginLookup(defaultPlaces()), options)
}
