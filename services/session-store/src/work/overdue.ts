import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import { hasCode } from '@drover/contracts/errors'
import { type Address, type Queue, queues, STREAMS } from '@drover/contracts/subjects'
import { FindMissingCalls, FRESH_DISPATCH_MS } from '@drover/contracts/work'
import type { SessionRecord } from '@drover/plugin/persistence'
import { runPeriodically } from '@drover/runtime/serve'
import { awaitsLoop, isUnheld } from '../log/ledger.ts'

export const inject = ['bus', 'persistence', 'journal', 'dispatcher']

const ROUND_MS = 1000

/** Work that nobody holds, and where its stream ended when it was first noticed: its message, if any, is before that. */
interface Suspect {
  stream: string
  mark: number
  passed: boolean
}

/**
 * Sends again what the bus has lost. Unheld work goes out again only a round after its queue has passed it or
 * has been made anew: going by time alone would fill the queue of a pool that has no workers with copies.
 * Tool calls that wait are taken out of order, lost ones too, so such a queue has passed a call only once it keeps up.
 */
export function apply(ctx: Context): void {
  const { bus, persistence, journal, dispatcher, host } = ctx
  let suspects = new Map<string, Suspect>()

  /** The workers that have not answered the last question yet. */
  const asking = new Set<Address>()

  /** A worker that is gone is the row `takeover`'s business. This finds calls that a live one no longer has. */
  function checkWorkers(records: readonly SessionRecord[]): void {
    const held = records.flatMap(({ info, ledger }) =>
      ledger.calls.flatMap(({ worker, token }) =>
        worker && token ? { uid: info.uid, worker, token } : [],
      ),
    )
    for (const [worker, calls] of Map.groupBy(held, (call) => call.worker)) {
      if (asking.has(worker)) continue
      asking.add(worker)
      void recoverMissing(worker, calls).finally(() => asking.delete(worker))
    }
  }

  async function recoverMissing(
    worker: Address,
    calls: readonly { uid: string; token: string }[],
  ): Promise<void> {
    try {
      const missing = new Set(
        await bus.call(worker, FindMissingCalls, { tokens: calls.map(({ token }) => token) })
          .result,
      )
      for (const { uid, token } of calls)
        if (missing.has(token))
          await journal.write(uid, { operation: { kind: 'forgotten', tokens: [token] } })
    } catch (err) {
      if (!hasCode(err, 'UNAVAILABLE'))
        ctx.log.error({ err, worker }, "a worker's calls could not be checked")
    }
  }

  runPeriodically(ctx, ROUND_MS, 'the search for overdue work', async () => {
    const records = await persistence.overdue(host.lane, host.address, ROUND_MS)
    for (const record of records) {
      dispatcher.nudge(record)
      dispatcher.abort(
        record,
        record.ledger.calls.filter(({ cancelled }) => cancelled),
      )
    }
    checkWorkers(records)
    const unheld = records.filter(({ ledger }) => awaitsLoop(ledger) || ledger.calls.some(isUnheld))
    const known = suspects
    suspects = new Map()
    if (unheld.length === 0) return

    const manager = await bus.jetStream()
    const stream = await manager.streams.info(STREAMS.work)
    await sleep(FRESH_DISPATCH_MS / 2)
    const consumers = new Map(
      (await Array.fromAsync(manager.consumers.list(STREAMS.work))).map((consumer) => [
        consumer.name,
        consumer,
      ]),
    )
    const isLost = (name: string, queue: Queue, isOrdered: boolean): boolean => {
      const suspect = known.get(name)
      if (suspect?.passed) return true
      const consumer = consumers.get(queue.consumer)
      const mark = (isOrdered && suspect?.mark) || stream.state.last_seq
      const created = suspect?.stream ?? stream.created
      const passed =
        !!consumer &&
        (created !== stream.created ||
          consumer.num_pending === 0 ||
          consumer.delivered.stream_seq >= mark)
      suspects.set(name, { stream: created, mark, passed })
      return false
    }

    await Promise.all(
      unheld.map((record) => {
        const { info, ledger, lane, version } = record
        if (awaitsLoop(ledger) && isLost(`${info.uid} ${version}`, queues.wake(lane), true))
          dispatcher.wake(record)
        const lost = ledger.calls.filter(
          (call) =>
            isUnheld(call) &&
            isLost(
              `${info.uid} ${call.id} ${call.deliveries} ${call.resume.length}`,
              queues.tools(lane, call.pool),
              false,
            ),
        )
        return (
          lost.length > 0 &&
          journal.write(info.uid, {
            operation: { kind: 'redeliver', callIds: lost.map(({ id }) => id) },
          })
        )
      }),
    )
  })
}
