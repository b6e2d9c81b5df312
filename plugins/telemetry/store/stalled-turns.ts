import { EXPECTED_WAITS, WAIT_KINDS, type Wait } from '@drover/contracts/waiting'
import type { Context } from '@drover/plugin'
import { openMetrics, runPeriodically } from '@drover/plugin'
import type {} from '@drover/plugin/store'
import { z } from 'zod'

export const inject = ['persistence', 'waits']

export const Config = z.strictObject({
  afterSeconds: z
    .number()
    .positive()
    .default(30)
    .describe('A running turn that has had no event for this long is stalled'),
})

/** Reports stalled turns in a metric and in the log, grouped by what they are waiting for. */
export async function apply(ctx: Context, { afterSeconds }: z.infer<typeof Config>): Promise<void> {
  const { persistence, waits, log } = ctx
  const metrics = await openMetrics(ctx)
  const gauge = metrics?.gauge(
    'drover_stalled_turns',
    'Running turns with no recent event, by what they wait for.',
    ['waiting_for'],
  )
  let reported = new Set<Wait['kind']>()

  runPeriodically(ctx, (afterSeconds * 1000) / 3, 'counting stalled turns', async () => {
    const stalled = await waits.of(await persistence.stalled(afterSeconds * 1000))
    const faults = new Set<Wait['kind']>()
    for (const kind of WAIT_KINDS) {
      const found = stalled.flatMap((own) => own.find((wait) => wait.kind === kind) ?? [])
      gauge?.set({ waiting_for: kind }, found.length)
      if (found.length === 0 || EXPECTED_WAITS.includes(kind)) continue
      faults.add(kind)
      const names = [...new Set(found.flatMap(({ name }) => name ?? []))]
      if (!reported.has(kind))
        log.warn(
          { turns: found.length, waitingFor: kind, names },
          `turns have made no progress for ${afterSeconds} s`,
        )
    }
    reported = faults
  })
}
