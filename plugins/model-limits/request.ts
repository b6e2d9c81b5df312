import { z } from 'zod'

export const Limit = z
  .strictObject({
    requests: z.int().positive().describe('In any one window'),
    tokens: z.int().positive().describe('Input and output, in any one window'),
    concurrency: z.int().positive().describe('Requests in flight'),
  })
  .partial()
export type Limit = z.infer<typeof Limit>

/** What one provider, or one tenant, is allowed. */
export interface Bucket extends Limit {
  name: string
}

/** One model call's share of the limits that it falls under. */
export interface Claim {
  id: string
  tenant: string
  buckets: readonly Bucket[]
  /** The estimate of its input. What it really used is known only at its end. */
  tokens: number
  /** When it came to the front of its tenant's line, in epoch milliseconds. The order of waiting calls, and nothing else, rests on this clock. */
  askedAt: number
}
