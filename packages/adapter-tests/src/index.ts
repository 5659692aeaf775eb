export { describeConformance } from './conformance.ts'
export type { ConformanceOptions, TestTarget } from './options.ts'
