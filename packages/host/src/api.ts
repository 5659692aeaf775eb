import type { Project, ProjectOptions, RunOptions } from './api-types.ts'
import { type CommandOptions, openProject as openCommands } from './index.ts'

export type * from './api-types.ts'

function withPublicEvents({ onEvent, ...options }: RunOptions): CommandOptions {
  if (!onEvent) return options
  return {
    ...options,
    onEvent(event) {
      switch (event.kind) {
        case 'run-started':
        case 'node-started':
        case 'node-finished':
        case 'statement':
        case 'log':
        case 'warning':
        case 'error':
        case 'run-finished':
          return onEvent(event)
        case 'print':
          return onEvent({ kind: 'log', level: 'info', message: event.message })
        default:
          return undefined
      }
    },
  }
}

/**
 * A project, for a program to plan and run. Nothing is read until then. `shared` applies to every call, under that call's own options.
 *
 *     const project = openProject({ projectDir: 'shop', onEvent: (event) => console.log(event.kind) })
 *     if ((await project.plan()).success) await project.build({ select: ['+report'] })
 */
export function openProject(shared: ProjectOptions = {}): Project {
  const commands = openCommands(withPublicEvents(shared))
  return {
    plan: (options = {}) => commands.plan(withPublicEvents(options)),
    run: (options = {}) => commands.run(withPublicEvents(options)),
    build: (options = {}) => commands.build(withPublicEvents(options)),
  }
}
