import { fileURLToPath } from 'node:url'
import { DroverError } from '@drover/contracts/errors'
import { proxyAgentOf } from '@drover/kernel/network/clients'
import type { Context } from '@drover/plugin'
import { FolderStore } from './folder-store.ts'
import type { ObjectStore } from './object-store.ts'
import { RetryingStore } from './retrying-store.ts'

/** Opens `s3://bucket/prefix` or `file:///folder`. It connects when it is first used. */
export function openObjectStore(
  url: string,
  { env, log }: Pick<Context['host'], 'env' | 'log'>,
): ObjectStore {
  const parsed = URL.parse(url)
  const isPlain = parsed && !parsed.search && !parsed.hash && !parsed.username && !parsed.password
  if (isPlain && /^file:\/\/\/./i.test(url))
    return new RetryingStore(async () => new FolderStore(fileURLToPath(parsed)), log)
  if (isPlain && parsed.protocol === 's3:' && parsed.host && !parsed.port) {
    const folders = parsed.pathname.split('/').filter(Boolean).map(decodeURIComponent)
    const prefix = folders.map((folder) => `${folder}/`).join('')
    return new RetryingStore(async () => {
      const { S3Store } = await import('./s3-store.ts')
      return new S3Store(parsed.host, prefix, env, await proxyAgentOf(env))
    }, log)
  }
  throw new DroverError(
    'INVALID_CONFIG',
    'DROVER_OBJECTS_URL must be s3://bucket/prefix or file:///folder. For S3, set the address in AWS_ENDPOINT_URL, and keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY',
  )
}
