export type { ProfileField } from './adapter-info.ts'
export { listAdapters, type ListedAdapter, type ListedPlugin, listPlugins } from './listing.ts'
