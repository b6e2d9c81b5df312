import { type Context, skipWhen, type TurnState } from '@drover/plugin'
import { z } from 'zod'

export const Config = z.strictObject({
  at: z
    .array(z.int().min(2))
    .default([4, 16, 64])
    .describe('After how many identical replies in a row to remind the model'),
})

function reminder({ repeats }: TurnState): string {
  const names = [...new Set(repeats?.calls.map(({ name }) => name))].join(', ')
  return `Reminder: you have repeated the same call to ${names} ${repeats?.count} times in a row. Unless you are waiting for something to change, try another way, or say what stands in your way.`
}

/** Reminds a model that keeps making the same call. It never stops one, which may be polling. */
export function apply(ctx: Context, { at }: z.infer<typeof Config>): void {
  const isDue = ({ repeats }: TurnState): boolean => at.includes(repeats?.count ?? 0)
  ctx.on(
    'agent/pre-step',
    skipWhen(
      ({ turn }) => !isDue(turn),
      async ({ turn }, next) => {
        const verdict = await next()
        if (verdict.kind !== 'enter' || !isDue(turn)) return verdict
        const message = { content: reminder(turn), source: 'repeat-reminder' }
        return { ...verdict, messages: [...verdict.messages, message] }
      },
    ),
  )
}
