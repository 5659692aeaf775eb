export type * from './api.ts'
export { createRuntime } from './runtime.ts'
export { templateLine } from './source-line.ts'
