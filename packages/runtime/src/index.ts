export type * from './api.ts'
export { createRuntime } from './runtime.ts'
