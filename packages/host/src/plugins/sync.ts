import { DvtError } from '@dvt/adapter-sdk'
import { type Commands, type OutputChecks, problemOf, type ProjectOptions, type SyncOptions } from '@dvt/core'
import type { PluginPin } from '@dvt/project'

import { changingStore, installPackage } from './installer.ts'
import { defaultPlaces, installedFor, pinnedPlugin, pinText } from './lookup.ts'
import { installOwn, requireThirdParty } from './manage.ts'
import type { PluginManifest } from './plugin-package.ts'
import type { Store } from './store.ts'

async function installPin(store: Store, pin: PluginPin, signal: AbortSignal): Promise<void> {
  const accept = ({ name, version }: PluginManifest): void => {
    if (name === pin.name && (!('version' in pin) || version === pin.version)) return
    throw new DvtError({
      code: 'DVT123',
      message: `The project pins ${pinText(pin)}, but that package is ${name}@${version}.`,
      fix: 'Correct dvt.plugins.',
      place: { file: 'dbt_project.yml' },
    })
  }
  const source = 'version' in pin ? { spec: pinText(pin) } : { path: pin.tarball }
  const plugin = await installPackage(store, { source, label: pinText(pin), accept, signal })
  if ('version' in pin) await changingStore(store, () => store.recordRelease(plugin))
}

/** Installs the project's pins, then dvt's own adapters for the profile's other types. One failure does not stop the rest. */
export async function syncProject(
  project: Commands,
  options: ProjectOptions & { readonly dryRun?: boolean },
  places = defaultPlaces(),
): Promise<OutputChecks> {
  let failed = false
  const install: SyncOptions['install'] = async ({ pins, types }, emit, signal) => {
    const log = (message: string): void => emit({ kind: 'log', level: 'info', message })
    let attempts = 0
    async function attempt(label: string, work: () => Promise<unknown>): Promise<void> {
      if (signal.aborted) return
      attempts++
      log(`${options.dryRun ? 'Would install' : 'Installing'} ${label}`)
      if (options.dryRun) return
      await work().catch((error: unknown) => {
        failed = true
        emit({ kind: 'error', problem: problemOf(error) })
      })
    }

    for (const pin of pins) requireThirdParty(pin.name)
    const missingPins = (): PluginPin[] => pins.filter((pin) => !pinnedPlugin(places.store, pin))
    for (const pin of missingPins()) await attempt(pinText(pin), () => installPin(places.store, pin, signal))

    const isMissing = (type: string): boolean => types.includes(type) && !installedFor(places, type, pins)
    const own = places.distribution.catalog().filter((entry) => entry.types.some(isMissing))
    for (const entry of own) await attempt(`the ${entry.types[0]} adapter`, () => installOwn(places, entry, signal))
    if (attempts === 0) log('Nothing to install')

    return missingPins().length > 0 ? types : own.flatMap((entry) => entry.types).filter(isMissing)
  }
  const { success, outputs } = await project.sync({ ...options, install })
  return { success: success && !failed, outputs }
}
