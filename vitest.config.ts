import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{packages,plugins,tools,e2e}/**/*.test.ts'],
    exclude: ['**/node_modules/**', '**/templates/**', '**/fixtures/**'],
    // Generous, so that a busy machine never fails a test. Speed is shown by `npm run bench`.
    testTimeout: 180_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    env: {
      // Several cloud SDKs call metadata addresses, or their makers, as soon as they are imported.
      AWS_EC2_METADATA_DISABLED: 'true',
      METADATA_SERVER_DETECTION: 'none',
      NO_GCE_CHECK: 'true',
      SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true',
      DATABRICKS_TELEMETRY_DISABLED: '1',
      DO_NOT_TRACK: '1',
      // A zone with daylight saving and a half-hour offset, so that any dependence on the host's zone shows.
      TZ: 'America/St_Johns',
      UV_THREADPOOL_SIZE: '16',
    },
  },
})
