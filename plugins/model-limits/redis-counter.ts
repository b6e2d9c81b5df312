import { REDIS_PREFIX } from '@drover/plugin'
import type { Redis } from 'ioredis'
import type { Reservation } from './reservation.ts'

/**
 * A bucket's keys: calls in flight by lease expiry, calls in the window by time, the sum of their
 * tokens, waiting calls by arrival, and waiting calls by expiry. A member is `tokens:id`. Windows
 * and expiries use Redis's clock.
 */
const PARTS = ['leases', 'window', 'tokens', 'queue', 'queue-expiry']

const PRELUDE = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local member = ARGV[1]
local function tokensOf(entry) return tonumber(string.match(entry, '^%d+')) end
local function leaveQueue(k) redis.call('ZREM', KEYS[k + 4], member) redis.call('ZREM', KEYS[k + 5], member) end
local function put(key, score, ms) redis.call('ZADD', key, score, member) redis.call('PEXPIRE', key, ms) end
`

/**
 * Reserves in every bucket or in none. Returns 0, or the milliseconds to wait before trying again.
 */
const RESERVE = `${PRELUDE}
local queuedAt, windowMs, leaseMs, queueTtlMs = ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4]), 3000
local buckets = cjson.decode(ARGV[5])
local wait = 0
for index, limit in ipairs(buckets) do
  local k = (index - 1) * 5
  local leases, window, tokens, queue, expiry = unpack(KEYS, k + 1, k + 5)
  redis.call('ZREMRANGEBYSCORE', leases, '-inf', now)
  for _, old in ipairs(redis.call('ZRANGEBYSCORE', window, '-inf', now - windowMs)) do redis.call('DECRBY', tokens, tokensOf(old)) end
  redis.call('ZREMRANGEBYSCORE', window, '-inf', now - windowMs)
  if redis.call('EXISTS', window) == 0 then redis.call('DEL', tokens) end
  for _, gone in ipairs(redis.call('ZRANGEBYSCORE', expiry, '-inf', now)) do redis.call('ZREM', queue, gone) end
  redis.call('ZREMRANGEBYSCORE', expiry, '-inf', now)

  -- Calls that have waited longer, on any gateway, count as already granted.
  local ahead = redis.call('ZRANGEBYSCORE', queue, '-inf', '(' .. queuedAt)
  local spent = tonumber(redis.call('GET', tokens) or 0)
  for _, other in ipairs(ahead) do spent = spent + tokensOf(other) end
  local full = (limit.concurrency and redis.call('ZCARD', leases) + #ahead >= limit.concurrency)
    or (limit.requests and redis.call('ZCARD', window) + #ahead >= limit.requests)
    or (limit.tokens and spent > 0 and spent + tokensOf(member) > limit.tokens)
  -- A call queues only for the first bucket that is full, so a tenant's backlog blocks no provider.
  if full and wait == 0 then
    wait = math.min(25 * (#ahead + 1), 500)
    put(queue, queuedAt, queueTtlMs)
    put(expiry, now + queueTtlMs, queueTtlMs)
  else leaveQueue(k) end
end
if wait > 0 then return wait end

for index, limit in ipairs(buckets) do
  local k = (index - 1) * 5
  if limit.concurrency then put(KEYS[k + 1], now + leaseMs, leaseMs) end
  if limit.requests or limit.tokens then
    if not redis.call('ZSCORE', KEYS[k + 2], member) then redis.call('INCRBY', KEYS[k + 3], tokensOf(member)) end
    put(KEYS[k + 2], now, windowMs)
    redis.call('PEXPIRE', KEYS[k + 3], windowMs)
  end
end
return 0`

const RENEW = `${PRELUDE}
for k = 0, #KEYS - 1, 5 do put(KEYS[k + 1], now + ARGV[2], ARGV[2]) end`

const RELEASE = `${PRELUDE}
local settled = ARGV[2]
for k = 0, #KEYS - 1, 5 do
  redis.call('ZREM', KEYS[k + 1], member)
  leaveQueue(k)
  local at = redis.call('ZSCORE', KEYS[k + 2], member)
  if at and settled ~= member then
    redis.call('ZADD', KEYS[k + 2], at, settled)
    redis.call('ZREM', KEYS[k + 2], member)
    redis.call('INCRBY', KEYS[k + 3], tokensOf(settled) - tokensOf(member))
  end
end`

const SCRIPTS = { reserveLimits: RESERVE, renewLimits: RENEW, releaseLimits: RELEASE }
type Scripts = Record<keyof typeof SCRIPTS, (...args: (string | number)[]) => Promise<number>>

/**
 * Counts the calls of all gateways. Each change is one atomic script, so no reservation is ever
 * partial or left without an expiry.
 */
export class RedisCounter {
  readonly #redis: Scripts
  readonly #windowMs: number
  readonly #leaseMs: number

  constructor(redis: Redis, windowMs: number, leaseMs: number) {
    for (const [name, lua] of Object.entries(SCRIPTS)) redis.defineCommand(name, { lua })
    this.#redis = redis as Redis & Scripts
    this.#windowMs = windowMs
    this.#leaseMs = leaseMs
  }

  /** Returns 0 if the reservation is granted, or else the milliseconds to wait. */
  reserve(reservation: Reservation): Promise<number> {
    return this.#run(
      'reserveLimits',
      reservation,
      reservation.queuedAt,
      this.#windowMs,
      this.#leaseMs,
      JSON.stringify(reservation.buckets),
    )
  }

  /** Extends a lease. It also restores one that Redis has lost, or never saw. */
  renew(reservation: Reservation): Promise<unknown> {
    return this.#run('renewLimits', reservation, this.#leaseMs)
  }

  release(reservation: Reservation, tokens: number): Promise<unknown> {
    return this.#run('releaseLimits', reservation, `${tokens}:${reservation.id}`)
  }

  #run(
    script: keyof Scripts,
    { id, tokens, buckets }: Reservation,
    ...args: (string | number)[]
  ): Promise<number> {
    const keys = buckets.flatMap(({ name }) =>
      PARTS.map((part) => `${REDIS_PREFIX}limits:${name}:${part}`),
    )
    return this.#redis[script](keys.length, ...keys, `${tokens}:${id}`, ...args)
  }
}
