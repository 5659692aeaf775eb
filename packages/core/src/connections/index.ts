export { Connections, requireWritable } from './connections.ts'
export type { ConnectionHandle, EngineHandle, Lease, Plugin, PluginLookup, StorageHandle } from './handles.ts'
export { writingVerb } from './write-guard.ts'
export { mask, Redactor } from './redactor.ts'
