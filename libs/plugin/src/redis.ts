import type { Redis } from 'ioredis'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** The shared Redis connection. Available in `api` and `llm-gateway`. */
    redis: SharedRedis
  }
}

/**
 * Start every key with this. On a Redis Cluster, the client is connected to the one node that has
 * these keys, so a script or a transaction may use several of them.
 */
export const REDIS_PREFIX = 'drover:{shared}:'

/** Redis is optional and may be wiped, so never rely on it for correctness. */
export interface SharedRedis {
  /**
   * An ioredis client, or undefined if no Redis is configured. While Redis is unreachable, commands
   * fail at once instead of queueing.
   */
  client: Redis | undefined
}
