import type { Context } from '@deepseek-ai/cordis'
import { z } from 'zod'
import { connectRedis } from './redis-client.ts'

export const Config = z.strictObject({
  url: z
    .string()
    .optional()
    .describe('The Redis server, or any node of a cluster. Default: DROVER_REDIS_URL'),
})

export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  const { host, log } = ctx
  const url = config.url ?? host.env.DROVER_REDIS_URL
  const client = url ? connectRedis(url) : undefined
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
