// What moves rows, with no dbt project around it. The conformance suite drives adapters through this.
export { Connections, type EngineHandle, Redactor } from './connections/index.ts'
export * from './lane/index.ts'
