import { z } from 'zod'

export const Limit = z
  .strictObject({
    requests: z.int().positive().describe('The most requests in any one window'),
    tokens: z.int().positive().describe('The most input and output tokens in any one window'),
    concurrency: z.int().positive().describe('The most requests in flight at once'),
  })
  .partial()
export type Limit = z.infer<typeof Limit>

/** The limits of one provider, or of one tenant. */
export interface Bucket extends Limit {
  name: string
}

/** One model call's share of every limit that applies to it. */
export interface Reservation {
  id: string
  tenant: string
  buckets: readonly Bucket[]
  /** The estimated input tokens. The real usage is known only when the call ends. */
  tokens: number
  /**
   * When it reached the front of its tenant's queue, in epoch milliseconds. Only the order of
   * waiting calls depends on this clock.
   */
  queuedAt: number
}
