import type { Context } from '@deepseek-ai/cordis'
import { Redis } from 'ioredis'
import { z } from 'zod'

export const Config = z.strictObject({
  url: z.string().optional().describe('The Redis server. Default: DROVER_REDIS_URL'),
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
  let isUnreachable = false
  client?.on('error', (error) => {
    if (!isUnreachable) log.warn(`Redis is unreachable: ${error.message}`)
    isUnreachable = true
  })
  client?.on('ready', () => {
    if (isUnreachable) log.info('Redis is back')
    isUnreachable = false
  })
  ctx.effect(() => () => client?.disconnect())
  ctx.provide('redis', { client })
}
