import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { type AddressInfo, isIP, isIPv6 } from 'node:net'
import { join } from 'node:path'

export interface SiteServer {
  readonly url: string
  close(): Promise<void>
}

/** Nothing else in the folder is served: it holds compiled SQL and results. */
const files: ReadonlyMap<string, readonly [file: string, type: string]> = new Map([
  ['/', ['index.html', 'text/html']],
  ['/index.html', ['index.html', 'text/html']],
  ['/manifest.json', ['manifest.json', 'application/json']],
  ['/catalog.json', ['catalog.json', 'application/json']],
])

export async function serveSite(folder: string, host: string, port: number): Promise<SiteServer> {
  const isLoopback = ['localhost', '127.0.0.1', '::1'].includes(host)
  const server = createServer((request, response) => {
    const reply = (status: number, type: string, body: string | Buffer): void => {
      response.writeHead(status, {
        'content-type': `${type}; charset=utf-8`,
        'cache-control': 'no-store',
        'x-content-type-options': 'nosniff',
      })
      response.end(body)
    }
    // Any site that the user visits can point a name of its own at loopback, and would then be let in as the same origin.
    const asked = (request.headers.host ?? '').replace(/:\d+$/, '').replace(/^\[|\]$/g, '')
    if (isLoopback && asked !== 'localhost' && !isIP(asked)) return reply(403, 'text/plain', 'Open this page as localhost.\n')
    const [file, type] = files.get(request.url?.split('?')[0] ?? '') ?? []
    const missing = (): void => reply(404, 'text/plain', 'Not found.\n')
    if (!file || !type) return missing()
    readFile(join(folder, file)).then((body) => reply(200, type, body), missing)
  })
  await once(server.listen(port, host), 'listening')
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`,
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}
