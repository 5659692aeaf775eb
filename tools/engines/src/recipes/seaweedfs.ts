import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'

import getPort from 'get-port'

import type { Instance, Recipe } from '../recipe.ts'

const keys = { access_key_id: 'dvt-test-key', secret_access_key: 'test-secret-4821' }
const bucket = 'lake'

async function request({ port }: Instance, method: string, path: string, body?: string): Promise<void> {
  const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body })
  await response.arrayBuffer()
  if (!response.ok && response.status !== 409) throw new Error(`${method} ${path}: ${response.status}`)
}

/** An S3 server. Each test has a prefix in one bucket, since every bucket would take volumes of its own. */
export const seaweedfs: Recipe = {
  sources: [{ kind: 'conda', packages: ['seaweedfs'] }],
  async prepare({ programs, folder, port, args }) {
    const config = join(folder, 's3.json')
    const actions = ['Admin', 'Read', 'List', 'Tagging', 'Write']
    const credentials = [{ accessKey: keys.access_key_id, secretKey: keys.secret_access_key }]
    // Unsigned requests are let in so that this recipe needs no S3 client. A wrong signature is still refused.
    const identities = [
      { name: 'dvt', credentials, actions },
      { name: 'anonymous', actions },
    ]
    await writeFile(config, JSON.stringify({ identities }))
    const listeners = [
      'master.port',
      'master.port.grpc',
      'volume.port',
      'volume.port.grpc',
      'filer.port',
      'filer.port.grpc',
      's3.port.grpc',
    ]
    const ports = await Promise.all(listeners.map(async (name) => `-${name}=${await getPort({ host: '127.0.0.1' })}`))
    const local = ['-ip=127.0.0.1', '-ip.bind=127.0.0.1', '-master.telemetry=false', '-s3.port.iceberg=0']
    const space = [`-dir=${folder}`, '-master.volumeSizeLimitMB=1024', '-volume.max=64', '-volume.minFreeSpace=100MiB']
    return {
      file: join(programs, 'bin/weed'),
      args: ['server', ...local, ...space, ...ports, '-s3', `-s3.port=${port}`, `-s3.config=${config}`, ...args],
    }
  },
  async ready(instance) {
    await request(instance, 'PUT', bucket)
    await request(instance, 'PUT', `${bucket}/ready`, 'x'.repeat(4096))
  },
  sql: () => Promise.reject(new Error('SeaweedFS runs no SQL.')),
  createDatabase: () => Promise.resolve(),
  dropDatabase: () => Promise.resolve(),
  profile: ({ port }, prefix) => ({
    type: 's3',
    bucket,
    prefix,
    region: 'us-east-1',
    endpoint: `http://127.0.0.1:${port}`,
    ...keys,
  }),
}
