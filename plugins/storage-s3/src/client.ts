import { S3Client, type S3ClientConfig } from '@aws-sdk/client-s3'

import type { S3Profile } from './profile.ts'

export async function openClient(profile: S3Profile): Promise<S3Client> {
  const { access_key_id: accessKeyId, secret_access_key: secretAccessKey, endpoint } = profile
  const config: S3ClientConfig = {
    endpoint,
    profile: profile.aws_profile,
    forcePathStyle: profile.url_style ? profile.url_style === 'path' : endpoint !== undefined,
    followRegionRedirects: true,
    maxAttempts: profile.retries + 1,
    requestHandler: { connectionTimeout: 15_000, socketTimeout: 120_000 },
    ...(accessKeyId && secretAccessKey && { credentials: { accessKeyId, secretAccessKey, sessionToken: profile.session_token } }),
    // Many S3-compatible servers refuse the checksum headers that the SDK adds unasked.
    ...(endpoint && { requestChecksumCalculation: 'WHEN_REQUIRED', responseChecksumValidation: 'WHEN_REQUIRED' }),
  }
  const region = profile.region ?? (await new S3Client(config).config.region().catch(() => 'us-east-1'))
  return new S3Client({ ...config, region })
}
