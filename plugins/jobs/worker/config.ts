import { z } from '@drover/plugin'

export const Config = z.strictObject({
  lifetimeSeconds: z
    .number()
    .positive()
    .max(7 * 86_400)
    .default(7200)
    .describe('A job that runs longer is killed'),
  keepKilobytes: z
    .int()
    .positive()
    .max(2048)
    .default(256)
    .describe("How much of a job's unread output to keep. Longer output loses its middle"),
  outputMegabytes: z.int().positive().default(1024).describe('A job that prints more is killed'),
  perWorker: z.int().positive().default(64).describe('How many jobs one worker runs at once'),
  perTenant: z.int().positive().default(32).describe("How many of those may be one tenant's"),
})
export type Config = z.infer<typeof Config>
