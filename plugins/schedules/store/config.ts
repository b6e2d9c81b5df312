import { z } from '@drover/plugin'

const count = z.int().positive()

export const Config = z.strictObject({
  history: count.default(1000).describe('How many firings of a schedule are kept'),
  maxQueued: count
    .max(1000)
    .default(100)
    .describe('How many firings of a schedule may wait for its last run. Further ones are skipped'),
  failingAfter: count
    .default(3)
    .describe('A schedule is reported as failing after this many failed firings in a row'),
  perUser: count.default(100).describe('How many schedules an end user may have'),
  perSession: count.default(10).describe('How many schedules an agent may have in one session'),
  minSeconds: count
    .default(60)
    .describe("The least time between the firings of an agent's schedule, and before a single one"),
})
export type Config = z.infer<typeof Config>
