export type { Finished, Running } from './dvt-process.ts'
export { duckdb, sqlite } from './file-databases.ts'
export { copyProject, type Outputs, type RecordedResult, type TestProject } from './test-project.ts'
