import type { Connection as Client, ConnectionAuthentication } from 'tedious'

import type { TsqlDriver } from './driver.ts'
import { connectError } from './errors.ts'
import { readExactly } from './exact-values.ts'
import type { TsqlFlavor } from './flavor.ts'
import { endpoint, type TsqlProfile } from './profile.ts'

function authentication({ identity }: TsqlDriver, profile: TsqlProfile): ConnectionAuthentication {
  const { user: userName = '', password = '', tenant_id: tenantId = '', client_id: clientId = '' } = profile
  switch (profile.authentication) {
    case 'sql': {
      if (!profile.windows_login) return { type: 'default', options: { userName, password } }
      const [domain = '', name = ''] = userName.split('\\')
      return { type: 'ntlm', options: { domain, userName: name, password } }
    }
    case 'password':
      return { type: 'azure-active-directory-password', options: { userName, password, clientId, tenantId } }
    case 'serviceprincipal':
      return {
        type: 'azure-active-directory-service-principal-secret',
        options: { clientId, tenantId, clientSecret: profile.client_secret ?? '' },
      }
    case 'accesstoken':
      return { type: 'azure-active-directory-access-token', options: { token: profile.access_token ?? '' } }
    case 'msi':
      return { type: 'azure-active-directory-msi-vm', options: { clientId: profile.client_id } }
    case 'cli':
      return {
        type: 'token-credential',
        options: { credential: new identity.AzureCliCredential({ tenantId: profile.tenant_id }) },
      }
    case 'environment':
      return { type: 'token-credential', options: { credential: new identity.EnvironmentCredential() } }
    case 'auto':
      return { type: 'azure-active-directory-default', options: { clientId: profile.client_id } }
  }
}

export function signIn(driver: TsqlDriver, flavor: TsqlFlavor, profile: TsqlProfile): Promise<Client> {
  const { host, ...where } = endpoint(profile)
  const client = new driver.tedious.Connection({
    server: host,
    authentication: authentication(driver, profile),
    options: {
      ...where,
      database: profile.database,
      appName: 'dvt',
      encrypt: profile.encrypt,
      trustServerCertificate: profile.trust_cert,
      connectTimeout: (profile.login_timeout || 30) * 1000,
      requestTimeout: 0,
      // The server answers a cancellation only once it has rolled the statement back.
      cancelTimeout: 60_000,
      maxRetriesOnTransientErrors: profile.retries,
      // The most that an encrypted connection allows.
      packetSize: 16_383,
      // Otherwise a batch goes on after an error, and commits the rest.
      ...(flavor === 'sqlserver' && { abortTransactionOnError: true }),
    },
  })
  readExactly(driver.valueParser, client.config.options)
  // A pending request is told of the error too, and a later one finds the connection closed.
  client.on('error', () => undefined)
  return new Promise((resolve, reject) => {
    client.connect((error) => {
      if (!error) return resolve(client)
      client.close()
      reject(connectError(error))
    })
  })
}
