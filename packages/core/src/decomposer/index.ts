export { createDecomposer } from './decomposer.ts'
export type * from './decomposition.ts'
