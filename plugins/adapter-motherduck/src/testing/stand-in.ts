import { join } from 'node:path'

import { connect } from '../connection.ts'
import motherduck from '../index.ts'

/** The adapter with a local file in MotherDuck's place. It can load no extension. */
export const overLocalFile: typeof motherduck = {
  ...motherduck,
  connect: (profile, { projectDir }) =>
    connect(profile, {
      path: join(projectDir, `${profile.database}.duckdb`),
      options: { autoinstall_known_extensions: 'false', autoload_known_extensions: 'false', threads: '1' },
    }),
}
