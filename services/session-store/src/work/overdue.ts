import type { Context } from '@deepseek-ai/cordis'
import { type Queue, queues, STREAMS } from '@drover/contracts/subjects'
import { chore } from '@drover/plugin/serve'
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
 */
export function apply(ctx: Context): void {
  const { bus, persistence, journal, dispatcher, host } = ctx
  let suspects = new Map<string, Suspect>()

  chore(ctx, ROUND_MS, 'the search for overdue work', async () => {
    const records = await persistence.overdue(host.lane, host.address, ROUND_MS)
    for (const record of records) {
      dispatcher.nudge(record)
      dispatcher.abort(
        record,
        record.ledger.calls.filter(({ cancelled }) => cancelled),
      )
    }
    const unheld = records.filter(({ ledger }) => awaitsLoop(ledger) || ledger.calls.some(isUnheld))
    const known = suspects
    suspects = new Map()
    if (unheld.length === 0) return

    const manager = await bus.jetStream()
    const stream = await manager.streams.info(STREAMS.work)
    const consumers = new Map(
      (await Array.fromAsync(manager.consumers.list(STREAMS.work))).map((consumer) => [consumer.name, consumer]),
    )
    const isLost = (name: string, queue: Queue): boolean => {
      const suspect = known.get(name)
      if (suspect?.passed) return true
      const consumer = consumers.get(queue.consumer)
      const { mark, stream: created } = suspect ?? { mark: stream.state.last_seq, stream: stream.created }
      const passed =
        !!consumer && (created !== stream.created || consumer.num_pending === 0 || consumer.delivered.stream_seq >= mark)
      suspects.set(name, { stream: created, mark, passed })
      return false
    }

    await Promise.all(
      unheld.map((record) => {
        const { info, ledger, lane, version } = record
        if (awaitsLoop(ledger) && isLost(`${info.uid} ${version}`, queues.wake(lane))) dispatcher.wake(record)
        const lost = ledger.calls.filter(
          (call) =>
            isUnheld(call) &&
            isLost(`${info.uid} ${call.id} ${call.deliveries} ${call.resume.length}`, queues.tools(lane, call.pool)),
        )
        return lost.length > 0 && journal.write(info.uid, { operation: { kind: 'redeliver', callIds: lost.map(({ id }) => id) } })
      }),
    )
  })
}
