import { type Context, skipWhen, type TurnContext, when } from '@drover/plugin'
import { EnterStep, SteerAfter } from './methods.ts'

export const inject = ['store']

type InTurn = Pick<TurnContext, 'session' | 'turn'>

/** Such a turn holds a command, or input that the played turn left, and needs no model. */
const isExtra = ({ session: { rerun }, turn }: InTurn): boolean =>
  rerun !== undefined && turn.number !== rerun.turn

const isInterrupted = ({ session }: InTurn): boolean => session.rerun?.interrupted === true

/**
 * Gives a rerun the steers and injects of its recording, at the same steps. The store adds them to
 * the inbox, so the loop's next commit conflicts, and it decides again with them.
 */
export function apply(ctx: Context): void {
  const { store } = ctx

  ctx.on(
    'agent/pre-step',
    skipWhen(
      (coming) => !isExtra(coming) && !isInterrupted(coming),
      async (context, next) => {
        if (isExtra(context)) return { kind: 'stop', reason: 'completed' }
        if (!isInterrupted(context)) return next()
        const { session, step } = context
        const goesOn = await store.ask(session, EnterStep, { session, step })
        return goesOn ? next() : { kind: 'stop', reason: 'cancelled' }
      },
    ),
    { prepend: true },
  )

  ctx.on(
    'agent/turn-stopping',
    when(isInterrupted, ({ session, turn }) =>
      store.ask(session, SteerAfter, { session, step: turn.step?.number ?? 0 }),
    ),
  )
}
