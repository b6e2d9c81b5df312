import { setTimeout as sleep } from 'node:timers/promises'
import { SCOPES } from '@drover/contracts/http'
import { SERVICES } from '@drover/contracts/ids'
import { Redis } from 'ioredis'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { Api } from '../../test/fixture/api.ts'
import { type Model, startModel } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import { type Replica, type Stack, startStack } from '../../test/fixture/stack.ts'
import { RedisCounter } from './redis-counter.ts'
import type { Reservation } from './reservation.ts'

/** Lets a test speak as a second tenant. */
const TENANTS = `
export const service = 'api'
export function apply(ctx) {
  ctx.on('api/authenticate', (token, next) => (token === 'acme' ? { tenant: 'acme', principal: 'test', scopes: ${JSON.stringify(SCOPES)} } : next()))
}`

let stack: Stack
let api: Api
let model: Model
let redis: Redis
let gateways: Replica[]

beforeAll(async () => {
  model = await startModel()
  const providers = {
    pair: { concurrency: 2 },
    single: { concurrency: 1 },
    counted: { requests: 3 },
  }
  const rows = Object.keys(providers).flatMap((name) => [
    {
      id: name,
      name: 'drover-harness/provider',
      config: { baseUrl: model.url, credential: 'GATEWAY' },
    },
    { id: `on-${name}`, name: 'drover-harness/agent', config: { model: `${name}/m` } },
  ])
  stack = await startStack({
    processes: [],
    files: { 'tenants.mjs': TENANTS },
    patch: [
      {
        id: 'model-limits',
        config: {
          providers,
          tenants: { acme: { concurrency: 1 } },
          windowSeconds: 3600,
          leaseSeconds: 4,
        },
      },
      { insert: [...rows, { id: 'any-tenant', name: './tenants.mjs' }] },
    ],
  })
  const rest = stack.start(SERVICES.filter((service) => service !== 'llm-gateway'))
  gateways = await Promise.all(
    ['0', '1'].map(async (GATEWAY) => (await stack.spawn(['llm-gateway'], { GATEWAY })).ready()),
  )
  await rest
  api = stack.api
  redis = new Redis(stack.servers.redis.url).on('error', () => {})
  await until('both gateways to take calls', async () => {
    await Promise.all([api.run('hi', { agent: 'on-pair' }), api.run('hi', { agent: 'on-pair' })])
    return new Set(model.requests.map(gatewayOf)).size === 2
  })
})
afterAll(async () => {
  redis?.disconnect()
  await stack?.stop()
  model?.stop()
})

const gatewayOf = ({ headers }) => Number(headers.authorization.at(-1))
const queued = (bucket: string) =>
  until(`a call to wait for ${bucket}`, () => redis.zcard(`drover:{shared}:limits:${bucket}:queue`))
const never = new Promise(() => {})

/** Makes so many runs at once, and returns the most requests that the provider had open. */
async function peakOf(count: number, agent: string) {
  let [open, peak] = [0, 0]
  model.requests.length = 0
  model.script = async () => {
    peak = Math.max(peak, ++open)
    await sleep(40)
    open--
    return 'Done'
  }
  const outcomes = await Promise.all(Array.from({ length: count }, () => api.run('hi', { agent })))
  expect(outcomes.map(({ reason }) => reason)).toEqual(Array(count).fill('completed'))
  return peak
}

/** A run whose request the provider holds open. */
async function occupy(client: Api, agent: string) {
  model.requests.length = 0
  model.script = ({ prompt }) => (prompt === 'hold' ? { text: 'Wait', hold: never } : 'Done')
  const run = await client.start('hold', { agent })
  return { ...run, request: await until('the held request', () => model.requests[0]) }
}

describe('the count in Redis', () => {
  const reservation = (
    id: string,
    queuedAt: number,
    tokens: number,
    ...buckets: Reservation['buckets']
  ): Reservation => ({
    id,
    queuedAt,
    tokens,
    buckets,
  })

  test('puts what a call used in place of its estimate', async () => {
    const count = new RedisCounter(redis, 3_600_000, 3_600_000)
    const bucket = { name: 'tokens', tokens: 100 }
    const [huge, next] = [reservation('a', 1, 500, bucket), reservation('b', 2, 60, bucket)]
    expect([await count.reserve(huge), (await count.reserve(next)) > 0]).toEqual([0, true])
    await count.release(huge, 40)
    expect([
      await count.reserve(next),
      (await count.reserve(reservation('c', 3, 1, bucket))) > 0,
    ]).toEqual([0, true])
  })

  test('forgets a call once it has left the window', async () => {
    const count = new RedisCounter(redis, 200, 200)
    const bucket = { name: 'window', requests: 1, tokens: 10 }
    const before = Date.now()
    expect(await count.reserve(reservation('a', 1, 10, bucket))).toBe(0)
    await until(
      'the window to move on',
      async () => (await count.reserve(reservation('b', 2, 10, bucket))) === 0,
    )
    expect(Date.now() - before).toBeGreaterThanOrEqual(199)
  })

  test('keeps a freed place for whoever waited longest, but not for one that its tenant holds back', async () => {
    const count = new RedisCounter(redis, 3_600_000, 3_600_000)
    const [tenant, provider] = [
      { name: 't', concurrency: 1 },
      { name: 'p', concurrency: 2 },
    ]
    const [a, b, c, d, e] = ['a', 'b', 'c', 'd', 'e'].map((id, at) =>
      reservation(id, at, 0, ...(at < 2 ? [tenant] : []), provider),
    )
    // Sent together, so that no place in the queue can expire in between.
    const answers = await Promise.all([
      ...[a, b, c, d].map((one) => count.reserve(one!)),
      count.release(c!, 0),
      count.reserve(e!),
      count.reserve(d!),
    ])
    expect(answers.toSpliced(4, 1).map((wait) => wait === 0)).toEqual([
      true,
      false,
      true,
      false,
      false,
      true,
    ])
  })
})

describe('two gateways', () => {
  test('keep to one limit of concurrency, and all work gets its turn', async () => {
    expect(await peakOf(16, 'on-pair')).toBeLessThanOrEqual(2)
    expect(new Set(model.requests.map(gatewayOf)).size).toBe(2)
  })

  test('keep to one limit of requests, and a call that waits can be cancelled', async () => {
    await peakOf(3, 'on-counted')
    const { id, session } = await api.start('hi', { agent: 'on-counted' })
    await queued('provider:counted')
    await api.ok('POST', `/v1/sessions/${session}/cancel`)
    expect([(await api.outcome(id)).reason, model.requests.length]).toEqual(['cancelled', 3])
  })

  test("hold a tenant to its own limit over all providers, and free a cancelled call's place", async () => {
    const acme = new Api(api.url, 'acme')
    const held = await occupy(acme, 'on-pair')
    const waiting = await acme.start('hi', { agent: 'on-single' })
    await queued('tenant:acme')
    expect([(await api.run('hi', { agent: 'on-single' })).text, model.requests.length]).toEqual([
      'Done',
      2,
    ])
    await acme.ok('POST', `/v1/sessions/${held.session}/cancel`)
    expect((await acme.outcome(waiting.id)).text).toBe('Done')
  })

  test('call Redis for no call that has no limit', async () => {
    const scripts = async () =>
      (await redis.info('commandstats')).match(/cmdstat_eval\w*:calls=\d+/g)
    await until(
      'the last release',
      async () => (await redis.keys('drover:{shared}:limits:*:*:leases')).length === 0,
    )
    const before = await scripts()
    expect((await api.run('hi')).reason).toBe('completed')
    expect(await scripts()).toEqual(before)
  })

  test('each keep to the limit alone while Redis is down, and share it again when it is back', async () => {
    await stack.servers.redis.stop()
    expect(await peakOf(12, 'on-single')).toBeLessThanOrEqual(2)
    expect(gateways.map(({ output }) => output).join()).toContain(
      'keeps to the model limits by itself',
    )
    await stack.servers.redis.start()
    for (const gateway of gateways)
      await gateway.until('Redis to be back', () => gateway.output.includes('Redis is back'))
    expect(await peakOf(6, 'on-single')).toBe(1)
  })

  test('keep a place while its call runs, and get it back from a gateway that is killed in mid-stream', async () => {
    const held = await occupy(api, 'on-single')
    const expiry = async () =>
      Number(
        (
          await redis.zrange(
            'drover:{shared}:limits:provider:single:leases',
            '-1',
            '-1',
            'WITHSCORES',
          )
        )[1],
      )
    const first = await expiry()
    await until('the lease to be renewed', async () => (await expiry()) > first)
    model.script = () => 'Done'
    await gateways[gatewayOf(held.request)]!.kill()
    expect(await api.outcome(held.id)).toMatchObject({ reason: 'completed', text: 'Done' })
  })
})
