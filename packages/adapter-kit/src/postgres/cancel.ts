import { connect } from 'node:net'

/** The protocol's CancelRequest. It needs no sign-in, so it works when the server has no connection to spare. */
export function postgresCancel(client: { readonly host: string; readonly port: number }): Promise<void> {
  const { host, port, processID, secretKey } = client as typeof client & { processID: number; secretKey: number }
  const request = Buffer.alloc(16)
  for (const [index, word] of [16, 80877102, processID, secretKey].entries()) request.writeInt32BE(word, index * 4)
  return new Promise((resolve) => {
    const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host)
    socket.setTimeout(5000, () => socket.destroy())
    // A server out of reach fails the statement by itself.
    socket.on('error', () => {}).on('close', () => resolve())
    socket.resume().write(request)
  })
}
