export { renderSite } from './render-site.ts'
export { serveSite, type SiteServer } from './serve-site.ts'
export type * from './site.ts'
