import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

import { apiVersion, DvtError, z } from '@dvt/adapter-sdk'
import type { Plugin, PluginLookup } from '@dvt/core'
import { didYouMean } from '@dvt/project'

const pluginPackage = z.object({
  name: z.string(),
  dvt: z.object({ apiVersion: z.number(), adapters: z.record(z.string(), z.string()) }),
})

interface Registration {
  readonly packageName: string
  readonly apiVersion: number
  readonly file: string
}

function registrations(folder: string): [string, Registration][] {
  const path = join(folder, 'package.json')
  const { name, dvt } = (existsSync(path) && pluginPackage.safeParse(JSON.parse(readFileSync(path, 'utf8'))).data) || {}
  if (!name || !dvt) return []
  return Object.entries(dvt.adapters).map(([type, file]) => [
    type,
    { packageName: name, apiVersion: dvt.apiVersion, file: join(folder, file) },
  ])
}

function unusable(packageName: string, problem: string, cause?: unknown): DvtError {
  const fix = `Install a release of ${packageName} that is made for this version of dvt.`
  return new DvtError({ code: 'DVT120', message: `Plugin ${packageName} ${problem}.`, fix, cause })
}

async function importPlugin({ packageName, file, apiVersion: version }: Registration): Promise<Plugin> {
  if (version !== apiVersion) throw unusable(packageName, `is written for plugin API ${version}, and this dvt has ${apiVersion}`)
  const module: { readonly default?: Partial<Plugin> } = await import(pathToFileURL(file).href).catch((error: unknown) => {
    throw unusable(packageName, `could not be loaded: ${error instanceof Error ? error.message : String(error)}`, error)
  })
  const kind = module.default?.kind
  if (kind !== 'engine' && kind !== 'storage') throw unusable(packageName, 'exports no adapter as its default')
  return module.default as Plugin
}

/** Finds plugins among these package folders, of which a later one outranks an earlier. One is imported only when its type is asked for. */
export function pluginLookup(folders: () => readonly string[]): PluginLookup {
  let registered: ReadonlyMap<string, Registration> | undefined
  return async (type) => {
    registered ??= new Map(folders().flatMap(registrations))
    const registration = registered.get(type)
    if (registration) return importPlugin(registration)
    throw new DvtError({
      code: 'DVT102',
      message: `No adapter is installed for type '${type}'.${didYouMean(type, [...registered.keys()])}`,
      fix: 'Run `dvt sync`, or correct the type in profiles.yml.',
    })
  }
}
