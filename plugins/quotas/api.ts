import type { Context } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import type {} from '@drover/runtime/redis'
import { z } from 'zod'

const requestsPerMinute = z.int().positive().nullable()

export const Config = z.strictObject({
  requestsPerMinute: requestsPerMinute
    .default(null)
    .describe("Each tenant's HTTP requests, over all replicas. No limit by default"),
  tenants: z
    .record(Id, z.strictObject({ requestsPerMinute }))
    .default({})
    .describe('Exceptions. null lifts the limit'),
})

export const inject = ['redis']

/** Counts each authenticated request. While Redis is away, each replica counts for itself. */
export async function apply(ctx: Context, config: z.infer<typeof Config>): Promise<void> {
  if (config.requestsPerMinute === null && Object.keys(config.tenants).length === 0) return
  const { client } = ctx.redis
  const { RateLimiterMemory, RateLimiterRedis, RateLimiterRes } = await import(
    'rate-limiter-flexible'
  )

  function limiterOf({ requestsPerMinute: points }: Pick<typeof config, 'requestsPerMinute'>) {
    if (points === null) return undefined
    const options = { points, duration: 60, keyPrefix: 'drover:requests' }
    const insuranceLimiter = new RateLimiterMemory(options)
    return client
      ? new RateLimiterRedis({ ...options, storeClient: client, insuranceLimiter })
      : insuranceLimiter
  }
  const usual = limiterOf(config)
  const exceptions = new Map(
    Object.entries(config.tenants).map(([tenant, limit]) => [tenant, limiterOf(limit)]),
  )

  ctx.on(
    'api/authenticate',
    async (_token, next) => {
      const identity = await next()
      if (!identity) return undefined
      const limiter = exceptions.has(identity.tenant) ? exceptions.get(identity.tenant) : usual
      await limiter?.consume(identity.tenant).catch((refusal: unknown) => {
        if (!(refusal instanceof RateLimiterRes)) throw refusal
        const seconds = Math.ceil(refusal.msBeforeNext / 1000)
        throw new DroverError(
          'QUOTA_EXCEEDED',
          `this tenant has made its ${limiter.points} requests of the minute. Try again in ${seconds} s`,
        )
      })
      return identity
    },
    { prepend: true },
  )
}
