import type { Context } from '@deepseek-ai/cordis'
import { type Address, serviceAt } from '@drover/contracts/subjects'
import { chore } from '@drover/plugin/serve'
import { z } from 'zod'
import type { Commit } from '../log/journal.ts'
import { dispatchesOf, EMPTY_LEDGER } from '../log/ledger.ts'
import { Liveness } from './liveness.ts'

declare module '@deepseek-ai/cordis' {
  interface Events {
    /** This store found an instance gone, and took back the work of this many sessions. */
    'store/takeover'(address: Address, sessions: number): void
  }
}

export const inject = ['bus', 'persistence', 'journal', 'dispatcher', 'admission']

export const Config = z.strictObject({
  workerSilenceMs: z.int().min(1000).default(10_000).describe('A tool worker that answers no ping for this long is dead'),
})

const ROUND_MS = 150

/** Takes work back from loops, workers and other stores that are gone. */
export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  const { bus, persistence, journal, dispatcher, admission, host, log } = ctx
  const liveness = new Liveness(bus, config.workerSilenceMs)

  async function takeOver(address: Address): Promise<void> {
    const uids = await persistence.dependingOn(host.lane, address)
    if (uids.length === 0) return
    log.info({ instance: address, sessions: uids.length }, `taking over from a ${serviceAt(address)} that is gone`)
    host.hooks.notify('store/takeover', undefined, address, uids.length)
    await Promise.all(uids.map((uid) => journal.write(uid, { operation: { kind: 'lost', address } })))
  }

  /** A store that died between a commit and its dispatch left work that nobody has been told of. */
  async function inherit({ entry, before }: Commit): Promise<void> {
    if (
      bus.roster('session-store').members.some(({ address }) => address === before.keeper) &&
      (await bus.probe(before.keeper, 500)) === 'alive'
    )
      return
    const owedBefore = dispatchesOf(EMPTY_LEDGER, before.ledger)
    const { wake, calls, aborts } = dispatchesOf(EMPTY_LEDGER, entry.record.ledger)
    dispatcher.send(entry, entry.record, {
      wake: wake && owedBefore.wake,
      calls: calls.filter(({ id }) => owedBefore.calls.some((call) => call.id === id)),
      aborts,
    })
    dispatcher.nudge(entry.record)
  }

  ctx.on('store/committed', (commit) => (commit.before.keeper === commit.after.keeper ? undefined : inherit(commit)))

  chore(ctx, ROUND_MS, 'the watch on holders of work', async () => {
    const census = await admission.census()
    const addresses = new Set(census.flatMap((group) => group.addresses))
    addresses.delete(host.address)
    await Promise.all((await liveness.gone([...addresses])).map(takeOver))
  })
}
