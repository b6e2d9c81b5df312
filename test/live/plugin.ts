import { once } from 'node:events'
import { appendFileSync } from 'node:fs'
import { type Context, when, z } from 'drover-harness/plugin'

export const service = ['tool-executor', 'llm-gateway']
export const inject = ['tools']

export function apply(ctx: Context): void {
  ctx.tools.register({
    name: 'weather',
    description: 'Gives the weather in a city.',
    input: z.object({ city: z.string() }),
    isConcurrencySafe: true,
    execute(_, { session, callId }) {
      appendFileSync('effects.log', `${session.id} ${callId}\n`)
      return 'cloudy'
    },
  })

  // If a session's id starts with "held", the first attempt of each step stops after the first
  // piece of its reply. So a test can interrupt it there, however fast the model is.
  ctx.on(
    'llm/stream',
    when(
      ({ session, turn, step, attempt }) =>
        session.id.startsWith('held') && turn === 1 && step <= 2 && attempt === 1,
      async function* ({ session, step, signal }, next) {
        for await (const chunk of next()) {
          yield chunk
          if (chunk.type !== 'text' && chunk.type !== 'tool-call') continue
          ctx.log.warn(`holding ${session.id} in step ${step}`)
          await once(signal, 'abort')
        }
      },
    ),
  )
}
