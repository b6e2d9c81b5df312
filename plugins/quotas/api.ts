import { DroverError } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import { type Context, REDIS_PREFIX } from '@drover/plugin'
import { z } from 'zod'

const requestsPerMinute = z.int().positive().nullable()

export const Config = z.strictObject({
  requestsPerMinute: requestsPerMinute
    .default(null)
    .describe("The limit on each tenant's HTTP requests, across all replicas. By default, none"),
  tenants: z
    .record(Id, z.strictObject({ requestsPerMinute }))
    .default({})
    .describe('Other limits for these tenants. null means no limit'),
})

export const inject = ['redis']

/**
 * Limits each tenant's authenticated requests a minute. The count is shared through Redis. While
 * Redis is unreachable, each replica keeps its own count.
 */
export async function apply(ctx: Context, config: z.infer<typeof Config>): Promise<void> {
  if (config.requestsPerMinute === null && Object.keys(config.tenants).length === 0) return
  const { client } = ctx.redis
  const { RateLimiterMemory, RateLimiterRedis, RateLimiterRes } = await import(
    'rate-limiter-flexible'
  )

  function limiterOf({ requestsPerMinute: points }: Pick<typeof config, 'requestsPerMinute'>) {
    if (points === null) return undefined
    const options = { points, duration: 60, keyPrefix: `${REDIS_PREFIX}requests` }
    const insuranceLimiter = new RateLimiterMemory(options)
    return client
      ? new RateLimiterRedis({ ...options, storeClient: client, insuranceLimiter })
      : insuranceLimiter
  }
  const defaultLimiter = limiterOf(config)
  const tenantLimiters = new Map(
    Object.entries(config.tenants).map(([tenant, limit]) => [tenant, limiterOf(limit)]),
  )

  ctx.on('api/admit', async ({ tenant }) => {
    const limiter = tenantLimiters.has(tenant) ? tenantLimiters.get(tenant) : defaultLimiter
    await limiter?.consume(tenant).catch((refusal: unknown) => {
      if (!(refusal instanceof RateLimiterRes)) throw refusal
      const seconds = Math.ceil(refusal.msBeforeNext / 1000) || 1
      throw new DroverError(
        'QUOTA_EXCEEDED',
        `this tenant has reached its limit of ${limiter.points} requests a minute. Try again in ${seconds} s`,
        { retryAfterMs: seconds * 1000 },
      )
    })
  })
}
