export { describeConformance } from './conformance.ts'
export type { ConformanceOptions, TestTarget } from './options.ts'
export { type OpenBench, openBench } from './open-bench.ts'
export { describeStorageConformance, type StorageConformanceOptions } from './storage-conformance.ts'
