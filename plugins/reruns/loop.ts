import { type Context, type TurnContext, when } from '@drover/plugin'
import { EnterStep, SteerAfter } from './methods.ts'

export const inject = ['store']

/** Such a turn holds a command, or input that the played turn left, and needs no model. */
const isExtra = ({ session: { rerun }, turn }: TurnContext): boolean =>
  rerun !== undefined && turn.number !== rerun.turn

const isInterrupted = ({ session }: TurnContext): boolean => session.rerun?.interrupted === true

/**
 * Gives a rerun the steers and injects of its recording, at the same steps. The store adds them to
 * the inbox, so the loop's next commit conflicts, and it decides again with them.
 */
export function apply(ctx: Context): void {
  const { store } = ctx

  ctx.on(
    'agent/pre-step',
    when(
      (context) => isExtra(context) || isInterrupted(context),
      async (context, next) => {
        if (isExtra(context)) return { kind: 'stop', reason: 'completed' }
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
