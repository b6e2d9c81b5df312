import { setTimeout as sleep } from 'node:timers/promises'
import { hasCode } from '@drover/contracts/errors'
import { type Address, type Queue, STREAMS } from '@drover/contracts/subjects'
import { FindMissingCalls, FRESH_DISPATCH_MS } from '@drover/contracts/work'
import { runPeriodically } from '@drover/plugin'
import type { OpenCall, SessionRecord } from '@drover/plugin/store'
import type { StoreContext } from '../log/journal.ts'
import { awaitsLoop, isUnheld } from '../log/pending.ts'

export const inject = ['bus', 'persistence', 'journal', 'dispatcher', 'directCalls']

const ROUND_MS = 1000
/**
 * Every session in a long model call is in each round. A round of many is split into parts, since
 * its burst of work in PostgreSQL, this store and the loops would delay their streamed text.
 */
const PARTS = { size: 100, max: 10, pauseMs: 25 }

/** Pending work that has no holder, so its message may have been lost. */
interface Suspect {
  /** When the stream was created. */
  stream: string
  /** The stream's last sequence when the work was noticed. Its message, if any, is not later. */
  mark: number
  /** The queue has delivered everything up to `mark`, or the stream has been recreated. */
  passed: boolean
}

/**
 * Resends work that the bus has lost. Work with no holder is resent one round after its queue has
 * delivered past its position, or has been recreated. A timeout alone would fill the queue of a
 * pool that has no workers with duplicates.
 *
 * Waiting tool calls are picked out of order, including lost ones. So a tool queue counts as past a
 * call only once it has caught up with the end of the stream.
 */
export function apply(ctx: StoreContext): void {
  const { bus, persistence, journal, dispatcher, directCalls, host } = ctx
  let suspects = new Map<string, Suspect>()

  let parts = 1

  /** The workers that have not yet answered the previous `FindMissingCalls`, each with its part. */
  const asking = new Set<string>()

  /** Finds calls that a live worker no longer has. `takeover.ts` handles workers that are gone. */
  function checkWorkers(records: readonly SessionRecord[], part: number): void {
    const held = records.flatMap(({ info, ledger }) =>
      ledger.calls.flatMap((call) => {
        const { worker, token } = call
        return worker && token ? { uid: info.uid, worker, token, call } : []
      }),
    )
    for (const [worker, calls] of Map.groupBy(held, (call) => call.worker)) {
      const question = `${worker} ${part}`
      if (asking.has(question)) continue
      asking.add(question)
      void recoverMissing(worker, calls).finally(() => asking.delete(question))
    }
  }

  async function recoverMissing(
    worker: Address,
    calls: readonly { uid: string; token: string; call: OpenCall }[],
  ): Promise<void> {
    try {
      const missing = new Set(
        await bus.call(worker, FindMissingCalls, { tokens: calls.map(({ token }) => token) })
          .result,
      )
      for (const { uid, token, call } of calls)
        if (missing.has(token) && !(await directCalls.withdraw(uid, call)))
          await journal.write(uid, { operation: { kind: 'forgotten', tokens: [token] } })
    } catch (err) {
      if (!hasCode(err, 'UNAVAILABLE'))
        ctx.log.error({ err, worker }, "a worker's calls could not be checked")
    }
  }

  /** Repeats what the holders of stalled sessions may have missed. Returns those sessions. */
  async function remindHolders(): Promise<SessionRecord[]> {
    let stalled: SessionRecord[] = []
    for (let index = 0; index < parts; index++) {
      if (index > 0) await sleep(PARTS.pauseMs)
      const records = await persistence.stalled(ROUND_MS, host.address, { index, count: parts })
      for (const record of records) {
        dispatcher.notifyHolder(record)
        dispatcher.abort(
          record,
          record.ledger.calls.filter(({ cancelled }) => cancelled),
        )
      }
      checkWorkers(records, index)
      stalled = stalled.concat(records)
    }
    parts = Math.min(PARTS.max, 1 + Math.floor(stalled.length / PARTS.size))
    return stalled
  }

  runPeriodically(ctx, ROUND_MS, 'resending lost work', async () => {
    const records = await remindHolders()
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
        const { info, ledger, version } = record
        if (awaitsLoop(ledger) && isLost(`${info.uid} ${version}`, bus.queues.wake, true))
          dispatcher.wake(record)
        const lost = ledger.calls.filter(
          (call) =>
            isUnheld(call) &&
            isLost(
              `${info.uid} ${call.id} ${call.deliveries} ${call.resume.length}`,
              bus.queues.tools(call.pool),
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
