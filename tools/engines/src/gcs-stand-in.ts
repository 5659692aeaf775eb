import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'

import type { Profile } from './recipe.ts'

export interface GcsStandIn {
  profile(prefix: string): Profile
  /** The bucket's contents, by name. */
  readonly objects: Map<string, Buffer>
  /** The next requests are answered with these statuses. */
  readonly failures: number[]
  close(): Promise<void>
}

const token = 'test-token-4821'
const pageSize = 3

const crcTable = Array.from({ length: 256 }, (_, byte) =>
  Array.from({ length: 8 }).reduce<number>((crc) => (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0), byte),
)

function crc32c(bytes: Buffer): string {
  let crc = -1
  for (const byte of bytes) crc = (crc >>> 8) ^ (crcTable[(crc ^ byte) & 255] ?? 0)
  const digest = Buffer.alloc(4)
  digest.writeInt32BE(~crc)
  return digest.toString('base64')
}

/** Enough of Cloud Storage's JSON API for the real SDK: paged listings, ranges, resumable uploads and preconditions. */
export async function gcsStandIn(): Promise<GcsStandIn> {
  const objects = new Map<string, Buffer>()
  const updated = new Map<string, string>()
  const uploads: { name: string; ifAbsent: boolean; chunks: Buffer[] }[] = []
  const failures: number[] = []
  const resource = (name: string): object => ({
    name,
    size: String(objects.get(name)?.length),
    updated: updated.get(name) ?? new Date(0).toJSON(),
  })

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const body = await buffer(request)
    const { pathname, searchParams: query } = new URL(request.url ?? '', endpoint)
    const send = (status: number, json?: object, headers = {}): unknown =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(json))
    const fail = (code: number): unknown => send(code, { error: { code, message: `Status ${code}` } })
    // The SDK sends no credentials with an upload to a host that is not Google's.
    const failure =
      pathname.startsWith('/upload/') || request.headers.authorization === `Bearer ${token}` ? failures.shift() : 401
    if (failure) return fail(failure)

    const upload = uploads[Number(query.get('upload_id') ?? NaN)]
    if (upload) {
      const [, start = 0, total] = /(?:(\d+)-\S+|\*)\/(\d+|\*)/.exec(request.headers['content-range'] ?? '') ?? []
      if (body.length > 0) upload.chunks = [Buffer.concat(upload.chunks).subarray(0, Number(start)), body]
      const content = Buffer.concat(upload.chunks)
      if (Number(total) !== content.length)
        return send(308, undefined, content.length > 0 ? { range: `bytes=0-${content.length - 1}` } : {})
      if (upload.ifAbsent && objects.has(upload.name)) return fail(412)
      objects.set(upload.name, content)
      updated.set(upload.name, new Date().toJSON())
      return send(200, { ...resource(upload.name), crc32c: crc32c(content) })
    }
    if (request.method === 'POST') {
      const id = uploads.push({ name: query.get('name') ?? '', ifAbsent: query.get('ifGenerationMatch') === '0', chunks: [] }) - 1
      return send(200, undefined, { location: `${endpoint}${pathname}?upload_id=${id}` })
    }
    const name = decodeURIComponent(/\/o\/(.+)/.exec(pathname)?.[1] ?? '')
    if (name === '') {
      const names = [...objects.keys()]
        .filter((key) => key.startsWith(query.get('prefix') ?? '') && key > (query.get('pageToken') ?? ''))
        .toSorted()
      return send(200, {
        items: names.slice(0, pageSize).map(resource),
        nextPageToken: names.length > pageSize ? names[pageSize - 1] : undefined,
      })
    }
    const content = objects.get(name)
    if (!content) return fail(404)
    if (request.method === 'DELETE') return objects.delete(name) && send(204)
    const [, start, end] = /bytes=(\d+)-(\d+)/.exec(request.headers.range ?? '') ?? []
    if (start !== undefined) return response.writeHead(206).end(content.subarray(Number(start), Number(end) + 1))
    return response
      .writeHead(200, { 'x-goog-hash': `crc32c=${crc32c(content)}`, 'x-goog-stored-content-encoding': 'identity' })
      .end(content)
  }

  const server = createServer((request, response) => void answer(request, response).catch(() => response.destroy()))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return {
    profile: (prefix) => ({ type: 'gcs', bucket: 'lake', prefix, project: 'test', token, endpoint }),
    objects,
    failures,
    async close() {
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
}
