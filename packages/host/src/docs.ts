import { existsSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'

import { DvtError } from '@dvt/adapter-sdk'
import type { Commands, ProjectOptions } from '@dvt/core'
import { renderSite, serveSite, type SiteServer } from '@dvt/docs-site'
import { findProjectDir, loadProjectConfig, parseVars } from '@dvt/project'

export async function generateDocs(
  project: Commands,
  options: Parameters<Commands['document']>[0],
): Promise<{ readonly success: boolean; readonly page: string }> {
  const { success, targetPath, site } = await project.document(options)
  const page = join(targetPath, 'index.html')
  await writeFile(page, await renderSite(site))
  return { success, page }
}

export async function serveDocs(options: ProjectOptions, host: string, port: number): Promise<SiteServer> {
  const { targetPath } = await loadProjectConfig({
    projectDir: options.projectDir === undefined ? findProjectDir(process.cwd()) : resolve(options.projectDir),
    targetPath: options.targetPath,
    vars: typeof options.vars === 'string' ? parseVars(options.vars) : options.vars,
    env: process.env,
  })
  if (!existsSync(join(targetPath, 'index.html'))) {
    throw new DvtError({ code: 'DVT505', message: `${targetPath} holds no index.html.`, fix: 'Run dvt docs generate first.' })
  }
  return serveSite(targetPath, host, port).catch((cause: Error) => {
    throw new DvtError({
      code: 'DVT506',
      message: `The page cannot be served: ${cause.message}.`,
      fix: 'Choose another --port or --host.',
      cause,
    })
  })
}
