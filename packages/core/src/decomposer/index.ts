export type * from './decomposition.ts'
