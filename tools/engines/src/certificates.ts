import { chmod } from 'node:fs/promises'
import { join } from 'node:path'

import { runCommand } from './commands.ts'
import type { Certificates } from './recipe.ts'

/** The certificate names `localhost` and not 127.0.0.1, so a test can get a host name mismatch on loopback. */
export async function makeCertificates(folder: string): Promise<Certificates> {
  const authority = join(folder, 'authority.pem')
  const authorityKey = join(folder, 'authority.key')
  const certificate = join(folder, 'server.pem')
  const key = join(folder, 'server.key')
  const request = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '2']
  await runCommand({
    file: 'openssl',
    args: [...request, '-subj', '/CN=dvt test authority', '-keyout', authorityKey, '-out', authority],
  })
  const signed = ['-CA', authority, '-CAkey', authorityKey, '-subj', '/CN=localhost']
  const extensions = ['-addext', 'subjectAltName=DNS:localhost', '-addext', 'basicConstraints=CA:FALSE']
  await runCommand({ file: 'openssl', args: [...request, ...signed, ...extensions, '-keyout', key, '-out', certificate] })
  await chmod(key, 0o600)
  return { authority, certificate, key }
}
