import type { Project } from '@dvt/project'

import type { Runtime, RuntimeOptions } from './api.ts'

export type * from './api.ts'
export declare function createRuntime(project: Project, options: RuntimeOptions): Runtime
