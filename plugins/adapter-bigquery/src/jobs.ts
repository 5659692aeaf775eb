import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'

import { DvtError, engineError } from '@dvt/adapter-sdk'

import { type Api, type Call, projectPath } from './api.ts'
import { jobError, type Problem } from './errors.ts'
import type { Profile } from './profile.ts'
import type { Field } from './types.ts'

interface JobReference {
  readonly projectId: string
  readonly jobId: string
  readonly location?: string
}

export interface Job {
  readonly jobReference: JobReference
  readonly status?: { readonly state?: string; readonly errorResult?: Problem }
  readonly statistics?: {
    readonly query?: { readonly schema?: { readonly fields?: readonly Field[] }; readonly statementType?: string }
    readonly load?: { readonly outputRows?: string; readonly badRecords?: string }
  }
}

export interface Jobs {
  /** Resolves when the job has succeeded. `file` is a load job's content. */
  run(configuration: object, file?: Buffer): Promise<Job>
  cancel(): Promise<void>
}

function upload(job: string, file: Buffer): Call {
  const boundary = randomUUID()
  const head = `--${boundary}\r\nContent-Type: application/json\r\n\r\n${job}\r\n--${boundary}\r\nContent-Type: application/octet-stream\r\n\r\n`
  const content = Buffer.concat([Buffer.from(head), file, Buffer.from(`\r\n--${boundary}--\r\n`)])
  return {
    method: 'POST',
    query: { uploadType: 'multipart' },
    body: { type: `multipart/related; boundary=${boundary}`, content },
  }
}

export function openJobs(api: Api, profile: Profile): Jobs {
  const projectId = profile.execution_project ?? profile.database
  const jobTimeoutMs = profile.job_execution_timeout_seconds ? String(profile.job_execution_timeout_seconds * 1000) : undefined
  let cancelled = false

  /** The id is dvt's, so a request that is repeated cannot start a second job. */
  async function start(configuration: object, file?: Buffer): Promise<Job> {
    const jobReference = { projectId, jobId: `dvt_${randomUUID()}`, location: profile.location }
    const content = JSON.stringify({ jobReference, configuration: { ...configuration, jobTimeoutMs } })
    const path = projectPath(projectId, 'jobs')
    try {
      return await (file
        ? api<Job>(`upload/${path}`, upload(content, file))
        : api<Job>(path, { method: 'POST', body: { type: 'application/json', content } }))
    } catch (error) {
      const exists = error instanceof DvtError ? /^Already Exists: Job .*:(?:([\w-]+)\.)?dvt_/.exec(error.message) : null
      if (!exists) throw error
      return { jobReference: { ...jobReference, location: exists[1] ?? profile.location } }
    }
  }

  async function finish(started: Job): Promise<Job> {
    const { jobId, location } = started.jobReference
    const path = projectPath(projectId, 'jobs', jobId)
    let [job, stopping] = [started, false]
    for (let pause = 50; job.status?.state !== 'DONE'; pause = Math.min(pause * 1.5, 1000)) {
      // Cancelling only asks. The job may still succeed, so its end is awaited.
      if (cancelled && !stopping) await api(`${path}/cancel`, { method: 'POST', query: { location } })
      stopping = cancelled
      await sleep(pause)
      job = await api<Job>(path, { query: { location } })
    }
    return job
  }

  return {
    async run(configuration, file) {
      cancelled = false
      for (let attempt = 0; ; attempt++) {
        const job = await finish(await start(configuration, file))
        if (!job.status?.errorResult) return job
        const error = jobError(job.status.errorResult)
        if (error.code !== 'DVT110') throw error
        // A failed job has changed nothing, unless it was a script that failed part of the way through.
        if (job.statistics?.query?.statementType === 'SCRIPT') throw engineError('busy', error.message, { transient: false })
        if (cancelled || attempt >= profile.job_retries) throw error
        await sleep(500 * 2 ** attempt)
      }
    },
    cancel: async () => void (cancelled = true),
  }
}
