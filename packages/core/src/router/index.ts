export type { Path, Route, RouteInput } from './route.ts'
export { createRouter, displayName, isEphemeral } from './router.ts'
