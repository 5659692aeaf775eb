import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

import { DvtError } from '@dvt/adapter-sdk'

import { fault, messageOf } from '../faults.ts'
import { PROJECT_FILE } from '../settings/package-file.ts'
import { download } from './download.ts'

const MAX_UNPACKED_BYTES = 2 ** 30
const MAX_ENTRIES = 100_000

/** Unpacks a tarball's files and folders into `folder`, and returns the package's root. Links are left out, so nothing leads outside. */
export async function fetchArchive(
  url: string,
  label: string,
  folder: string,
  onProgress: (text: string) => void,
): Promise<string> {
  const bytes = await download(url, label)
  if (!bytes) throw fault('download', `${label} could not be downloaded: the server answered 404.`, 'Check its address.')
  const refused = (why: string): DvtError =>
    fault('archive', `The archive of ${label} is refused: ${why}.`, 'Use a gzipped tar file of one dbt package.')
  const { extract } = await import('tar')
  const file = `${folder}.tar`
  writeFileSync(file, bytes)
  mkdirSync(folder)
  let [size, entries] = [0, 0]
  try {
    extract({
      file,
      cwd: folder,
      sync: true,
      strict: true,
      preserveOwner: false,
      filter(path, entry) {
        if (/^[/\\]|^[a-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)/i.test(path))
          throw refused(`${JSON.stringify(path)} leads outside its folder`)
        size += entry.size
        if (size > MAX_UNPACKED_BYTES || ++entries > MAX_ENTRIES) throw refused(`it holds more than 1 GB or ${MAX_ENTRIES} files`)
        const kept = 'type' in entry && ['File', 'OldFile', 'ContiguousFile', 'Directory'].includes(entry.type)
        if (!kept) onProgress(`Left out ${JSON.stringify(path)} of ${label}, which is a link or a device`)
        return kept
      },
    })
  } catch (error) {
    throw error instanceof DvtError ? error : refused(messageOf(error))
  }
  const [root, other] = [folder, ...readdirSync(folder).map((name) => join(folder, name))].filter((path) =>
    existsSync(join(path, PROJECT_FILE)),
  )
  if (root === undefined || (root !== folder && other !== undefined))
    throw refused(`it does not hold exactly one ${PROJECT_FILE} at its top`)
  return root
}
