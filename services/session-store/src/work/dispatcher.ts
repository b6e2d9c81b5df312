import type { Context } from '@deepseek-ai/cordis'
import type { Bus } from '@drover/bus/bus'
import type { SessionEvent } from '@drover/contracts/events'
import { LIMITS } from '@drover/contracts/limits'
import { refOf } from '@drover/contracts/sessions'
import { queues } from '@drover/contracts/subjects'
import { AbortCall, Notice, type ToolDispatch, type Wake } from '@drover/contracts/work'
import type { OpenCall, SessionRecord } from '@drover/plugin/persistence'
import type { Entry } from '../log/entry.ts'
import type { Commit } from '../log/journal.ts'
import { type Dispatches, dispatchesOf } from '../log/ledger.ts'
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

/** Sends owed work on its way. Any of it may be lost: the supervisor finds that out, and sends it again. */
export class Dispatcher {
  readonly #bus: Bus

  constructor(bus: Bus) {
    this.#bus = bus
  }

  committed({ entry, operation, before, after, events, rows }: Commit): void {
    const { holder } = after.ledger
    // A loop reads large events from the log, at its own pace.
    const carried =
      rows.reduce((sum, { data }) => sum + data.length, 0) > LIMITS.inlineBytes ? [] : events
    if (holder && events.length > 0 && operation.kind !== 'decision')
      this.#bus.tell(holder, Notice, wakeOf(after, carried))
    this.send(entry, after, dispatchesOf(before.ledger, after.ledger), carried)
  }

  /** Tells the holder where the log ends, in case a notice was lost. */
  nudge(record: SessionRecord): void {
    if (record.ledger.holder) this.#bus.tell(record.ledger.holder, Notice, wakeOf(record, []))
  }

  /** Stops whoever works for a session that is gone. A loop lets go of a log that ends before the head that it was told. */
  dismiss(record: SessionRecord): void {
    this.nudge({ ...record, ledger: { ...record.ledger, head: record.ledger.head + 1 } })
    this.abort(record, record.ledger.calls)
  }

  wake(record: SessionRecord, events: SessionEvent[] = []): void {
    this.#bus.enqueue(queues.wake(record.lane), record.info, wakeOf(record, events), () =>
      wakeOf(record, []),
    )
  }

  abort({ info }: SessionRecord, calls: readonly OpenCall[]): void {
    for (const { id, worker } of calls)
      if (worker) this.#bus.tell(worker, AbortCall, { session: refOf(info), callId: id })
  }

  send(
    entry: Entry,
    record: SessionRecord,
    { wake, calls, aborts }: Dispatches,
    events: SessionEvent[] = [],
  ): void {
    if (wake) this.wake(record, events)
    this.abort(record, aborts)
    for (const call of calls) void this.#enqueue(entry, record, call)
  }

  async #enqueue(entry: Entry, record: SessionRecord, call: OpenCall): Promise<void> {
    const work = await toolWork(entry, record, call).catch(() => undefined)
    const queuedAt = work ? Date.parse((work.resume.at(-1) ?? work.call).time) : Date.now()
    const ticket: ToolDispatch = { session: refOf(record.info), callId: call.id, queuedAt }
    const isFirst = call.resume.length === 0 && call.deliveries === 1
    this.#bus.enqueue(
      queues.tools(record.lane, call.pool),
      record.info,
      isFirst ? { ...ticket, work } : ticket,
      () => ticket,
    )
  }
}

export const inject = ['bus']

export function apply(ctx: Context): void {
  const dispatcher = new Dispatcher(ctx.bus)
  ctx.provide('dispatcher', dispatcher)
  ctx.on('store/committed', (commit) => dispatcher.committed(commit))
}
