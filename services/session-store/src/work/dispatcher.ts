import type { Context } from '@deepseek-ai/cordis'
import type { Bus } from '@drover/bus/bus'
import type { SessionEvent } from '@drover/contracts/events'
import { LIMITS } from '@drover/contracts/limits'
import { refOf } from '@drover/contracts/sessions'
import type { Address } from '@drover/contracts/subjects'
import { AbortCall, Notice, type ToolDispatch, type Wake } from '@drover/contracts/work'
import type { Commit, LoadedSession, OpenCall, SessionRecord } from '@drover/plugin/store'
import { workspaceKeyOf } from '@drover/session/workspace-key'
import { type Dispatches, dispatchesOf } from '../log/pending.ts'
import type { DirectCalls } from './direct-calls.ts'
import { isInLaneOf } from './lanes.ts'
import type { Placement } from './placement.ts'
import { toolWork } from './tool-work.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    dispatcher: Dispatcher
  }
}

function wakeOf({ info, ledger }: SessionRecord, events: SessionEvent[]): Wake {
  const { head, checkpoint, ended, checksum = 0, losses } = ledger
  return { session: info, head, checkpoint, ended, checksum, events, losses }
}

/**
 * Sends pending work to those who do it: wake-ups to the loops' queue, and tool calls to their
 * pools' queues. A call is first offered to the worker that has its workspace, or has offered a slot.
 * Any message may be lost. `overdue.ts` and `takeover.ts` detect that, and send the work again.
 */
export class Dispatcher {
  readonly #bus: Bus
  readonly #placement: Placement
  readonly #directCalls: DirectCalls
  readonly #notices: { holder: Address; wake: Wake; bytes: number }[] = []

  constructor({ bus, placement, directCalls }: Context) {
    this.#directCalls = directCalls
    this.#placement = placement
    this.#bus = bus
  }

  /** Sends the work that a commit has made pending, and tells the holder about new events. */
  committed({ session, operation, before, after, events, rows }: Commit): void {
    const { holder } = after.ledger
    // Large events are left out of the message. The loop reads them from the log.
    const bytes = rows.reduce((sum, { data }) => sum + data.length, 0)
    const inline = bytes > LIMITS.inlineBytes ? [] : events
    // A loop that has only now become the holder was told nothing since its wake-up.
    const hasNews =
      operation.kind === 'hold' || (events.length > 0 && operation.kind !== 'decision')
    if (holder && hasNews) this.#notify(holder, wakeOf(after, inline), bytes)
    this.send(session, after, dispatchesOf(before.ledger, after.ledger, operation), inline)
  }

  /** Tells the loop that holds the session where its log ends, in case a notice was lost. */
  notifyHolder(record: SessionRecord): void {
    if (record.ledger.holder) this.#bus.tell(record.ledger.holder, Notice, wakeOf(record, []))
  }

  /**
   * Stops the loop and the workers of a deleted session. The loop is told of an event that does not
   * exist, and releases the session when it cannot read that event.
   */
  dismiss(record: SessionRecord): void {
    this.notifyHolder({ ...record, ledger: { ...record.ledger, head: record.ledger.head + 1 } })
    this.abort(record, record.ledger.calls)
  }

  /** Queues a wake-up, which any loop may take. */
  wake(record: SessionRecord, events: SessionEvent[] = []): void {
    this.#bus.enqueue(
      this.#bus.queuesOf(record.writer).wake,
      record.info,
      wakeOf(record, events),
      () => wakeOf(record, []),
    )
  }

  /** Tells the workers that are running these calls to stop them. */
  abort({ info }: SessionRecord, calls: readonly OpenCall[]): void {
    for (const { id, worker } of calls)
      if (worker) this.#bus.tell(worker, AbortCall, { session: refOf(info), callId: id })
  }

  send(
    session: LoadedSession,
    record: SessionRecord,
    { wake, calls, claimed = [], aborts }: Dispatches,
    events: SessionEvent[] = [],
  ): void {
    if (wake) this.wake(record, events)
    this.abort(record, aborts)
    for (const call of calls) void this.#enqueueCall(session, record, call)
    for (const call of claimed) void this.#sendClaimed(session, record, call)
  }

  /** The writes that share a commit share a notice, as far as their events fit in one. */
  #notify(holder: Address, wake: Wake, bytes: number): void {
    const last = this.#notices.at(-1)
    if (!last) queueMicrotask(this.#sendNotices)
    const isSame = last?.holder === holder && last.wake.session.uid === wake.session.uid
    if (isSame && last.bytes + bytes <= LIMITS.smallBytes) {
      last.wake = { ...wake, events: [...last.wake.events, ...wake.events] }
      last.bytes += bytes
    } else this.#notices.push({ holder, wake, bytes })
  }

  readonly #sendNotices = (): void => {
    for (const { holder, wake } of this.#notices.splice(0)) this.#bus.tell(holder, Notice, wake)
  }

  async #sendClaimed(session: LoadedSession, record: SessionRecord, call: OpenCall): Promise<void> {
    const work = await toolWork(session, record, call).catch(() => undefined)
    if (work) this.#directCalls.send(call, work)
  }

  async #enqueueCall(session: LoadedSession, record: SessionRecord, call: OpenCall): Promise<void> {
    const work = await toolWork(session, record, call).catch(() => undefined)
    const queuedAt = work ? Date.parse((work.resume.at(-1) ?? work.call).time) : Date.now()
    const ticket: ToolDispatch = {
      session: refOf(record.info),
      callId: call.id,
      queuedAt,
      losses: call.losses,
    }
    // Only a first dispatch carries the work. For a later one, the worker asks the store for it.
    const isFirst = call.resume.length === 0 && call.deliveries === 1
    const dispatch = isFirst ? { ...ticket, work } : ticket
    const queue = this.#bus.queuesOf(record.writer).tools(call.pool)
    const enqueue = (message: ToolDispatch): void =>
      this.#bus.enqueue(queue, record.info, message, () => ticket)
    // A bare ticket makes its worker ask a store of its own lane, which then sees to pins.
    if (!isInLaneOf(this.#bus.address, record))
      return enqueue(call.usesWorkspace ? ticket : dispatch)
    if (!call.usesWorkspace) {
      const worker = isFirst && work && this.#directCalls.workerFor(work)
      if (!worker) return enqueue(dispatch)
      return (await this.#placement.offer(worker, call.pool, dispatch))
        ? undefined
        : enqueue(ticket)
    }
    try {
      const home = await this.#placement.homeOf(workspaceKeyOf(record.info), call.pool)
      if (!home) return enqueue(dispatch)
      if (await this.#placement.offer(home.worker, call.pool, dispatch)) return
    } catch {
      // PostgreSQL is away. The worker that takes the ticket waits for it.
    }
    enqueue(ticket)
  }
}

export const inject = ['bus', 'placement', 'directCalls']

export function apply(ctx: Context): void {
  const dispatcher = new Dispatcher(ctx)
  ctx.provide('dispatcher', dispatcher)
  ctx.on('store/committed', (commit) => dispatcher.committed(commit))
  ctx.on('store/erased', (records) => {
    for (const record of records) dispatcher.dismiss(record)
  })
}
