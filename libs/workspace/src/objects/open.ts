import type { Context } from '@drover/plugin'
import type { ObjectStore } from './object-store.ts'

/** Opens `s3://bucket/prefix` or `file:///folder`. It connects when it is first used. */
export declare function openObjectStore(
  url: string,
  host: Pick<Context['host'], 'env' | 'log'>,
): ObjectStore
