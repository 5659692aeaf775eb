import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'

import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'

import { copyProject } from '../test-project.ts'
import { checkout, goOutside, type InstalledDvt, type Outside } from './outside.ts'
import { driversByPlugin, expectNoOwnNameRequested } from './synced-build.ts'

const timeout = 1_200_000
const manifestIn = (folder: string) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
let outside: Outside
let dvt: InstalledDvt

beforeAll(async () => {
  outside = await goOutside()
  dvt = await outside.install(await outside.pack(), 'dvt')
}, timeout)
afterAll(() => outside.close())

it.each(Object.entries(driversByPlugin()))('syncs %s alone, and its drivers load', { timeout }, async (name, drivers) => {
  const source = manifestIn(join(checkout, 'plugins', name))
  const project = copyProject('empty', { only: { type: Object.keys(source.dvt.adapters)[0] } })
  onTestFinished(() => {
    project.remove()
    rmSync(outside.path('data', name), { recursive: true, force: true })
  })
  // The output has no fields, and only the adapter's own schema can say which are missing.
  const { output } = await dvt.run('sync', project.path(), name)
  expect(output).toMatch(/\[OK\]|DVT103/)
  expect(output).not.toMatch(/DVT(102|12\d|900)/)

  const listing = await dvt.run('plugins list --json', project.path(), name)
  const plugins: { name: string; folder: string; state: string }[] = JSON.parse(listing.stdout).plugins
  const { folder, state } = plugins.find((plugin) => plugin.name === source.name)!
  expect(plugins.filter((plugin) => plugin.state !== 'built-in')).toHaveLength(state === 'built-in' ? 0 : 1)
  for (const driver of state === 'built-in' ? [] : drivers) {
    const installed = manifestIn(join(folder, '../..', driver))
    expect([installed.version, `npm:${installed.name}@${installed.version}`]).toContain(source.dependencies[driver])
  }

  // From the plugin's own folder, as it would on connecting.
  const script = `for (const name of ${JSON.stringify(drivers)}) if (Object.keys(await import(name)).length > 0) console.log(name)
    process.exit(0)`
  const loaded = await outside.must(process.execPath, ['--input-type=module', '--eval', script], folder)
  expect(loaded.split('\n')).toEqual(expect.arrayContaining(drivers))
  expectNoOwnNameRequested(outside)
})
