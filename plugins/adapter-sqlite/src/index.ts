import { defineAdapter } from '@dvt/adapter-sdk'

import { batchInsert } from './batch-insert.ts'
import { connect } from './connection.ts'
import { dialect } from './dialect.ts'
import { profile } from './profile.ts'
import { findSchema, projectPath, schemaFiles } from './schemas.ts'

export default defineAdapter({
  type: 'sqlite',
  profile,
  location: ({ schema }) => ({ schema }),
  sourceSchema: (sourceName, output, projectDir) =>
    findSchema(schemaFiles(output, projectDir), sourceName) ? sourceName : output.schema,
  address({ schemas_and_paths = {}, schema_directory, database = '' }, projectDir) {
    const paths = [...Object.values(schemas_and_paths), ...(schema_directory ? [schema_directory] : [])]
    return (paths.length > 0 ? paths : [database]).map((path) => projectPath(projectDir, path)).join(', ')
  },
  dialect,
  incremental: { native: { kind: 'key-decides' }, keylessWatermark: true },
  loadRoutes: [batchInsert],
  verification: 'real',
  connect,
})
