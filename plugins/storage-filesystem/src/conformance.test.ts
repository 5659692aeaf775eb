import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

import { describeStorageConformance } from '@dvt/adapter-tests'
import { afterAll } from 'vitest'

import storage from './index.ts'

const path = mkdtempSync(join(tmpdir(), 'dvt-folder-'))
afterAll(() => rmSync(path, { recursive: true }))

describeStorageConformance(storage, { profile: () => ({ path }), manyFiles: 30 })
