export { Connections, requireWritable } from './connections.ts'
export type { ConnectionHandle, EngineHandle, Lease, Plugin, PluginLookup, StorageHandle } from './handles.ts'
export { Redactor } from './redactor.ts'
