// package-lock.yml in dbt's format, so that dbt and dvt can share one. Its `sha1_hash` ties it to the list it was made from.
import { hash } from 'node:crypto'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

import { fromJs, toJson } from '@dvt/jinja'

import { asList, type Dict } from '../data.ts'
import { dumpYaml, readYamlFile } from '../files/yaml.ts'
import type { Requirement } from './packages-file.ts'

export const LOCK_FILE = 'package-lock.yml'

const absentFields: Record<Requirement['kind'], Dict> = {
  hub: { install_prerelease: false },
  git: { revision: null, 'warn-unpinned': null, subdirectory: null },
  tarball: {},
  local: {},
}

export function requirementsHash(requirements: readonly Requirement[]): string {
  const texts = requirements.map(({ kind, written }) =>
    toJson(fromJs({ ...absentFields[kind], ...written, unrendered: written }), { sortKeys: true }),
  )
  return hash('sha1', texts.sort().join('\n'))
}

export function readLock(root: string): { hash: unknown; entries: unknown[] } | undefined {
  if (!existsSync(join(root, LOCK_FILE))) return undefined
  const lock = readYamlFile(join(root, LOCK_FILE), LOCK_FILE)
  return { hash: lock['sha1_hash'], entries: asList(lock['packages']) }
}

export function writeLock(root: string, packages: readonly Dict[], sha1_hash: string): void {
  writeFileSync(join(root, LOCK_FILE), dumpYaml({ packages, sha1_hash }))
}
