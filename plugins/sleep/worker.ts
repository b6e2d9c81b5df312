import { MAX_SLEEP_SECONDS, SLEEP, type SleepDetail, Waking } from '@drover/contracts/sleep'
import { type Context, defineTool, Parking, ToolError, z } from '@drover/plugin'

export const inject = ['tools']

export function apply(ctx: Context): void {
  ctx.tools.registerFallback(
    defineTool({
      name: SLEEP,
      description:
        'Wait, and then go on with this turn. Use it to check on something later. An urgent message ends the wait early.',
      input: z.object({
        seconds: z
          .number()
          .min(0)
          .max(MAX_SLEEP_SECONDS, `must be ${MAX_SLEEP_SECONDS} at most, which is 30 days`),
      }),
      output: Waking,
      idempotent: true,
      execute({ seconds }, { agent: { budget } }) {
        if (seconds >= (budget.seconds ?? Infinity))
          throw new ToolError(
            'INVALID_ARGUMENTS',
            `This turn may last ${budget.seconds} seconds in all, so it cannot sleep for ${seconds}.`,
          )
        const until = new Date(Date.now() + Math.ceil(seconds * 1000)).toISOString()
        const alarm = { at: until, output: 'elapsed' satisfies Waking }
        return new Parking(SLEEP, { until } satisfies SleepDetail, alarm)
      },
      // After a steer or an outage, the model cannot work out the time from `seconds`.
      render: (waking, { seconds }) =>
        `${waking === 'elapsed' ? `Slept for ${seconds} s` : 'A new message ended the sleep early'}. It is now ${new Date().toISOString()}.`,
    }),
  )
}
