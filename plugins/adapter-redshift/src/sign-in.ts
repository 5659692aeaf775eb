import { engineError } from '@dvt/adapter-sdk'

import type { Profile } from './profile.ts'

export interface Login {
  readonly user: string | undefined
  readonly password: string | undefined
}

async function temporaryLogin(profile: Profile): Promise<Login> {
  const { host, database, access_key_id: accessKeyId, secret_access_key: secretAccessKey } = profile
  // The SDK would print a warning about Node 20 into the run's output.
  process.env['AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED'] ??= 'true'
  const [label] = host.split('.')
  const options = {
    region: profile.region ?? /\.([\w-]+)\.redshift(?:-serverless)?\.amazonaws\./.exec(host)?.[1],
    profile: profile.iam_profile,
    credentials: accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey } : undefined,
  }
  if (profile.is_serverless ?? host.includes('.redshift-serverless.')) {
    const sdk = await import('@aws-sdk/client-redshift-serverless')
    const command = new sdk.GetCredentialsCommand({ workgroupName: profile.serverless_work_group ?? label, dbName: database })
    const { dbUser, dbPassword } = await new sdk.RedshiftServerlessClient(options).send(command)
    return { user: dbUser, password: dbPassword }
  }
  const sdk = await import('@aws-sdk/client-redshift')
  const client = new sdk.RedshiftClient(options)
  const cluster = { ClusterIdentifier: profile.cluster_id ?? label, DbName: database }
  const asUser = { ...cluster, DbUser: profile.user, AutoCreate: profile.autocreate, DbGroups: profile.db_groups }
  const { DbUser, DbPassword } = await (profile.method === 'iam_role'
    ? client.send(new sdk.GetClusterCredentialsWithIAMCommand(cluster))
    : client.send(new sdk.GetClusterCredentialsCommand(asUser)))
  return { user: DbUser, password: DbPassword }
}

/** A temporary password lasts 15 minutes, so each session asks for its own. */
export async function signIn(profile: Profile): Promise<Login> {
  if (profile.method === 'database') return { user: profile.user, password: profile.password }
  return temporaryLogin(profile).catch((error: unknown) => {
    throw engineError('authentication', `AWS gave no database credentials: ${String(error)}`)
  })
}
