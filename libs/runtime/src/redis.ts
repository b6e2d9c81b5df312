import type { Context } from '@deepseek-ai/cordis'
import { Redis } from 'ioredis'
import { z } from 'zod'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Nothing in Redis is needed for safety. While it is away, commands fail at once instead of queueing. */
    redis: { client: Redis | undefined }
  }
}

export const Config = z.strictObject({
  url: z.string().optional().describe('DROVER_REDIS_URL by default'),
})

export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  const { host, log } = ctx
  const url = config.url ?? host.env.DROVER_REDIS_URL
  const options = {
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: 1000,
    enableAutoPipelining: true,
    retryStrategy: () => 200,
  }
  const client = url ? new Redis(url, options) : undefined
  let away = false
  client?.on('error', (error) => {
    if (!away) log.warn(`Redis is unreachable: ${error.message}`)
    away = true
  })
  client?.on('ready', () => {
    if (away) log.info('Redis is back')
    away = false
  })
  ctx.effect(() => () => client?.disconnect())
  ctx.provide('redis', { client })
}
