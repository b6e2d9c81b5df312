import type { Context } from '@deepseek-ai/cordis'
import type {} from '@drover/plugin/turn'
import { z } from 'zod'

export const Config = z.strictObject({
  at: z
    .array(z.int().min(2))
    .default([4, 16, 64])
    .describe('After how many identical replies in a row to remind the model'),
})

/** Reminds a model that keeps making the same call. It only advises, since polling looks the same. */
export function apply(ctx: Context, { at }: z.infer<typeof Config>): void {
  ctx.on('agent/pre-step', (step, next) => {
    const { repeats } = step.turn
    if (!repeats || !at.includes(repeats.count)) return next()
    const names = [...new Set(repeats.calls.map(({ name }) => name))].join(', ')
    const content = `Reminder: you have repeated the same call to ${names} ${repeats.count} times in a row. Unless you are waiting for something to change, try another way, or say what stands in your way.`
    return next().then((verdict) =>
      verdict.kind === 'enter'
        ? { ...verdict, messages: [...verdict.messages, { content, source: 'repeat-reminder' }] }
        : verdict,
    )
  })
}
