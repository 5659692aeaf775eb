import { cpSync } from 'node:fs'
import { join } from 'node:path'

import { expect, test } from 'vitest'

import { changed, fixtures, scratchFolder } from '../testing/load.ts'
import { loadProfile } from './profile.ts'

const projectDir = join(fixtures, 'engines')

test('profiles.yml is looked for in the flag, the variable, the project, ~/.dvt and ~/.dbt, in that order', async () => {
  const home = scratchFolder()
  const bare = changed('engines', { 'profiles.yml': null })
  const put = (name: string) => (cpSync(join(projectDir, 'profiles.yml'), join(home, name, 'profiles.yml')), join(home, name))
  const found = async (invocation: object) =>
    join((await loadProfile({ projectDir: bare, env: { HOME: home }, ...invocation })).file, '..')
  expect(put('.dbt')).toBe(await found({}))
  expect(put('.dvt')).toBe(await found({}))
  expect(await found({ projectDir })).toBe(projectDir)
  const env = { HOME: home, DBT_PROFILES_DIR: put('variable') }
  expect(await found({ projectDir, env })).toBe(env.DBT_PROFILES_DIR)
  expect(await found({ projectDir, env, profilesDir: put('flag') })).toBe(join(home, 'flag'))
  await expect(found({ projectDir, profilesDir: home })).rejects.toMatchObject({ code: 'DVT203' })
})

test('an output is rendered only when it is asked for', async () => {
  const crm = (await loadProfile({ projectDir, env: {} })).resolve('crm')
  expect(await crm.peek()).toEqual({ type: 'stub', database: 'crm_db', port: 3306 })
  expect(await crm.readOnly()).toBe(true)
  await expect(crm.render()).rejects.toMatchObject({
    code: 'DVT204',
    place: { file: 'profiles.yml', line: 5, connection: 'crm' },
  })
})

test('a secret is reported as it was read and as it was rendered', async () => {
  const secrets: string[] = []
  const profile = await loadProfile({
    projectDir,
    env: { DBT_ENV_SECRET_CRM: ' hunter2 ' },
    onSecret: (secret) => secrets.push(secret),
  })
  expect(await profile.resolve('crm').render()).toMatchObject({ password: 'hunter2' })
  expect(secrets).toEqual([' hunter2 ', 'hunter2'])
})

test.each(['*hunter2', '!hunter2', '!hunter2!x', '!!hunter2', '!hunter2%', '@hunter2', '"hunter2'])(
  'the YAML error for the password %s does not show it',
  async (password) => {
    const folder = changed('engines', { 'profiles.yml': ['read_only: yes', `pass: ${password}`] })
    const error = await loadProfile({ projectDir: folder, env: {} }).catch((caught) => caught)
    expect(error.code).toBe('DVT201')
    expect(error.stack).not.toContain('hunter2')
  },
)
