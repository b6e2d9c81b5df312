import type { SessionEvent } from '@drover/contracts/events'
import { SLEEP, type Waking } from '@drover/contracts/sleep'
import type { Context, SessionInfo } from '@drover/plugin'
import { lastEvent, readEvents, type SessionJob } from '@drover/plugin/store'

export const inject = ['jobs', 'journal', 'persistence']

/** Job that ends the sleep with this call id, if a steer is waiting. */
const INTERRUPT = 'sleep/interrupt'

const isSteer = (event: SessionEvent): boolean =>
  event.type === 'inbox/added' && event.data.mode === 'steer'

/** Ends a sleep when a steer arrives, or at once if one arrived before the call had parked. */
export function apply(ctx: Context): void {
  const { jobs, journal, persistence } = ctx

  ctx.on('store/before-commit', (events, _session, _operation, { inbox, calls }) => {
    const sleep = inbox > 0 && calls.find(({ awaits }) => awaits === SLEEP)
    if (!sleep || !events.some((event) => isSteer(event) || event.type === 'tool/parked'))
      return undefined
    return [{ kind: INTERRUPT, payload: sleep.id }]
  })

  /** A step takes every steer that came before it, so only later ones can be waiting. */
  async function hasWaitingSteer(session: SessionInfo): Promise<boolean> {
    const after = (await lastEvent(persistence, session, 'step/start'))?.seq
    for await (const event of readEvents(persistence, session, { after, types: ['inbox/added'] }))
      if (isSteer(event)) return true
    return false
  }

  ctx.effect(() =>
    jobs.handle(INTERRUPT, async ({ uid, payload: callId }: SessionJob<string>) => {
      const record = await persistence.load(uid)
      if (record && (await hasWaitingSteer(record.info)))
        await journal.answer(uid, { callId, output: 'steered' satisfies Waking })
    }),
  )
}
