import { readdirSync } from 'node:fs'
import { createServer } from 'node:net'

import { type TestDatabase, testServer } from '@dvt/test-engines'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

import { copyProject, type Finished, type TestProject } from './index.ts'

const postgres = await testServer('postgres')
const password = "made/up'pw-7731"

/** A loopback port that was ours a moment ago, and that nothing listens on. */
async function closedPort() {
  const server = createServer()
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  const { port } = server.address() as { port: number }
  await new Promise((resolve) => server.close(resolve))
  return port
}

const faults = [
  ['bad_password', /^DVT105 in .*connection 'wrong_password'/],
  ['server_down', /^DVT104 in .*connection 'no_server'/],
  ['unknown_connection', /^DVT101 in models\/sources.yml:\d+.*upstraem/s],
  ['missing_adapter', /^DVT102 in .*connection 'no_adapter'.*dvt sync/s],
  ['invalid_output', /^DVT103 in .*profiles.yml:\d+.*'port'/s],
  ['missing_table', /^DVT402 in models\/missing_table.sql.*no_such_table/s],
  [
    'missing_column',
    /^DVT403 in models\/missing_column.sql:6.*no_such_column.*DuckDB SQL, because it reads source good.items on 'upstream'/s,
  ],
  ['bad_federated_sql', /^DVT401 in models\/bad_federated_sql.sql:3.*DuckDB SQL, because it reads source good.items/s],
  ['bad_native_sql', /^DVT401 in models\/bad_native_sql.sql:2.*syntax error/s],
  ['bad_jinja', /^DVT3\d\d in models\/bad_jinja.sql:3/],
  ['cycle_a', /^DVT2\d\d in models\/cycle_[ab].sql.*cycle_b/s],
  ['on_read_only', /^DVT106 in models\/on_read_only.sql.*read_only/s],
  ['in_python', /^DVT\d+ in models\/in_python.py.*Python/s],
] as const

describe.skipIf(postgres.missing)(postgres.title('a project with one fault in each model'), () => {
  let warehouse: TestDatabase, project: TestProject, run: Finished

  beforeAll(async () => {
    warehouse = await postgres.createDatabase()
    const old = faults.map(([name]) => `create table ${name} as select -1 as id;`).join('\n')
    await warehouse.sql(`create table items as select 7 as id; ${old}`)
    project = copyProject('faults', {
      warehouse: { ...warehouse.profile, threads: 4 },
      upstream: warehouse.profile,
      frozen: { ...warehouse.profile, read_only: true },
      wrong_password: { ...warehouse.profile, password: "{{ env_var('WRONG_PASSWORD') }}" },
      no_server: { ...warehouse.profile, port: await closedPort(), password },
      no_adapter: { type: 'acme' },
      no_host: { ...warehouse.profile, port: 'many' },
      unused: { type: 'acme', password: "{{ env_var('NOT_SET') }}" },
    })
    run = await project.dvt('run --log-level debug', { WRONG_PASSWORD: password })
  })

  afterAll(async () => {
    project.remove()
    await warehouse.drop()
  })

  it.each(faults)('gives %s a code, a place, a cause and a fix', (name, expected) => {
    const { status, message } = project.results()[name]!
    expect(status).toBe('error')
    expect(message).toMatch(expected)
    expect(message).toMatch(/\n {2}Fix: \S/)
    expect(run.stdout).toContain(`Failure in model ${name}`)
  })

  it('leaves their targets as they were, skips their children, builds the rest, and exits 1', async () => {
    expect(await warehouse.sql(faults.map(([name]) => `select id from ${name}`).join(' union '))).toBe('-1')
    expect(project.statuses()).toMatchObject({ child: 'skipped', grandchild: 'skipped', healthy: 'success' })
    expect(await warehouse.sql('select id from healthy')).toBe('7')
    expect(run.code).toBe(1)
    expect(run.output).not.toMatch(/^\s+at .*:\d+:\d+/m)
  })

  it('shows a password in no output, log or artifact, however it is spelled', () => {
    const files = ['target', 'logs'].flatMap((folder) =>
      readdirSync(project.path(folder), { recursive: true, encoding: 'utf8' })
        .filter((file) => /\.(json|sql|log)$/.test(file))
        .map((file) => `${folder}/${file}`),
    )
    expect(files).toEqual(
      expect.arrayContaining(['logs/dvt.log', 'target/manifest.json', 'target/compiled/faults/models/leaky.sql']),
    )
    expect(files.filter((file) => project.read(file).includes('pw-7731'))).toEqual([])
    expect(run.output).not.toContain('pw-7731')
    expect(project.results().leaky!.message).toContain('*****')
  })

  it('reports bad YAML by its line, builds what that file does not describe, and exits 1', async () => {
    project.write('models/broken.yml', project.read('broken.yml'))
    const { code, output } = await project.dvt('run --select healthy child', { WRONG_PASSWORD: password })
    expect(output).toMatch(/DVT2\d\d in models\/broken.yml:[34].*Fix: /s)
    expect(project.statuses()).toEqual({ healthy: 'success', child: 'error' })
    expect(code).toBe(1)
  })
})
