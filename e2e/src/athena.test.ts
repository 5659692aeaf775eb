import { serveLoopback } from '@dvt/adapter-tests'
import { expect, it, onTestFinished } from 'vitest'

import { copyProject } from './index.ts'

it('fails the plan of a load into Athena that has no stage', async () => {
  const server = await serveLoopback(() => ({ body: {} }))
  const cloud = {
    type: 'athena',
    region_name: 'eu-west-1',
    s3_staging_dir: 's3://lake/athena',
    schema: 'shop',
    endpoint_url: `http://127.0.0.1:${server.port}`,
    aws_access_key_id: 'made-up-id',
    aws_secret_access_key: 'made-up-key',
  }
  const project = copyProject('cloud-warehouses', {
    laptop: { type: 'duckdb', path: 'laptop.duckdb' },
    cloud,
    lake: { type: 'filesystem', path: 'lake' },
  })
  onTestFinished(async () => {
    project.remove()
    await server.close()
  })
  const { stdout, output } = await project.dvt('plan --json --select loaded')
  expect(stdout, output).toContain('"nodes"')
  expect(JSON.parse(stdout).nodes[0].errors).toMatchObject([{ code: 'DVT030' }])
})
