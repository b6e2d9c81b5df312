import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { DroverError, messageOf } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import type { StreamChunk } from '@drover/contracts/llm'
import type { Context, LlmCall } from '@drover/plugin'
import { requestTokens } from '@drover/session/size'
import { z } from 'zod'
import { Limiter } from './limiter.ts'
import { LocalCounter } from './local-counter.ts'
import { RedisCounter } from './redis-counter.ts'
import { type Bucket, Limit } from './reservation.ts'

export const inject = ['redis']

export const Config = z.strictObject({
  providers: z
    .record(z.string(), Limit)
    .default({})
    .describe('Limits by provider name. `*` applies to each provider that is not listed'),
  tenants: z
    .record(Id.or(z.literal('*')), Limit)
    .default({})
    .describe(
      'Limits by tenant id, over all providers. `*` applies to each tenant that is not listed',
    ),
  windowSeconds: z
    .number()
    .positive()
    .default(60)
    .describe('The sliding window of `requests` and `tokens`'),
  leaseSeconds: z
    .number()
    .min(1)
    .default(15)
    .describe('How long a dead gateway keeps its share of `concurrency`'),
})

const CONNECT_MS = 2000
const WARN_EVERY_MS = 60_000

function bucketsOf(kind: string, limits: Record<string, Limit>): (name: string) => Bucket[] {
  const byName = new Map(Object.entries(limits))
  return (name) => {
    const limit = byName.get(name) ?? byName.get('*') ?? {}
    return Object.keys(limit).length > 0 ? [{ name: `${kind}:${name}`, ...limit }] : []
  }
}

/** Makes model calls wait until they fit the limits that all gateways share. */
export async function apply(
  ctx: Context,
  { providers, tenants, windowSeconds, leaseSeconds }: z.infer<typeof Config>,
): Promise<void> {
  if (Object.keys({ ...providers, ...tenants }).length === 0) return
  const { host, log } = ctx
  const { client } = ctx.redis
  if (!client)
    log.warn('DROVER_REDIS_URL is not set, so each gateway keeps to the model limits by itself')
  else if (client.status !== 'ready')
    await once(client, 'ready', { signal: AbortSignal.timeout(CONNECT_MS) }).catch(() => {})

  let warnedAt = -Infinity
  const [windowMs, leaseMs] = [Math.ceil(windowSeconds * 1000), Math.ceil(leaseSeconds * 1000)]
  const limiter = new Limiter(
    client && new RedisCounter(client, windowMs, leaseMs),
    new LocalCounter(windowMs),
    (error) => {
      if (performance.now() - warnedAt < WARN_EVERY_MS) return
      warnedAt = performance.now()
      log.warn(
        `until Redis answers, this gateway keeps to the model limits by itself: ${messageOf(error)}`,
      )
    },
  )
  ctx.effect(() => {
    const renewal = setInterval(() => limiter.renew(), leaseMs / 4)
    return () => clearInterval(renewal)
  })

  async function* limited(
    call: LlmCall,
    buckets: Bucket[],
    next: () => AsyncIterable<StreamChunk>,
  ): AsyncGenerator<StreamChunk> {
    const tokens = buckets.some((bucket) => bucket.tokens) ? requestTokens(call.request) : 0
    const reservation = {
      id: randomUUID(),
      tenant: call.session.tenant,
      buckets,
      tokens,
      queuedAt: Date.now(),
    }
    let used = 0
    try {
      await call
        .waitOutsideSlot(
          limiter.acquire(reservation, AbortSignal.any([call.signal, host.stopping])),
        )
        .catch(() => {
          throw new DroverError(
            'UNAVAILABLE',
            'the gateway stopped while the request waited for a model limit',
          )
        })
      for await (const chunk of next()) {
        used =
          chunk.type === 'usage'
            ? Math.round(chunk.usage.inputTokens + chunk.usage.outputTokens)
            : used || tokens
        yield chunk
      }
    } finally {
      limiter.release(reservation, used)
    }
  }

  const [ofTenant, ofProvider] = [bucketsOf('tenant', tenants), bucketsOf('provider', providers)]
  ctx.on('llm/stream', (call, next) => {
    const buckets = [...ofTenant(call.session.tenant), ...ofProvider(call.request.route.provider)]
    return buckets.length > 0 ? limited(call, buckets, next) : next()
  })
}
