import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type RequestListener } from 'node:http'
import { createServer as createTlsServer, type ServerOptions } from 'node:https'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { gunzipSync } from 'node:zlib'

export interface LoopbackRequest {
  readonly method: string
  readonly url: URL
  readonly headers: IncomingHttpHeaders
  readonly body: Buffer
}

/** A body that is neither text nor bytes is sent as JSON. */
export interface LoopbackReply {
  readonly status?: number
  readonly body?: unknown
}

export interface Loopback {
  readonly port: number
  /** Every request so far. */
  readonly requests: LoopbackRequest[]
  close(): Promise<void>
}

/** An HTTP server on 127.0.0.1, for a stand-in. If `answer` throws, the reply is a 400 with the error's text. */
export async function serveLoopback(
  answer: (request: LoopbackRequest) => LoopbackReply | Promise<LoopbackReply>,
  tls?: ServerOptions,
): Promise<Loopback> {
  const requests: LoopbackRequest[] = []
  const listener: RequestListener = (incoming, response) => {
    const { method = '', url = '', headers } = incoming
    void buffer(incoming)
      .then((bytes) => {
        const body = headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes
        const request = { method, url: new URL(url, 'http://127.0.0.1'), headers, body }
        requests.push(request)
        return answer(request)
      })
      .catch((error: unknown) => ({ status: 400, body: String(error) }))
      .then(({ status = 200, body = '' }) => {
        const raw = typeof body === 'string' || body instanceof Uint8Array
        response.writeHead(status, raw ? {} : { 'content-type': 'application/json' }).end(raw ? body : JSON.stringify(body))
      })
  }
  const server = tls ? createTlsServer(tls, listener) : createServer(listener)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    port: (server.address() as AddressInfo).port,
    requests,
    async close() {
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
}
