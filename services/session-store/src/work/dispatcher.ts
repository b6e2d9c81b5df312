import type { Context } from '@deepseek-ai/cordis'
import type { Bus } from '@drover/bus/bus'
import type { SessionEvent } from '@drover/contracts/events'
import { refOf } from '@drover/contracts/sessions'
import { GetToolWork } from '@drover/contracts/store'
import { queues } from '@drover/contracts/subjects'
import { AbortCall, Notice, type ResumeEvent, type ToolDispatch, type ToolWork, type Wake } from '@drover/contracts/work'
import type { OpenCall, SessionRecord } from '@drover/plugin/persistence'
import { serve } from '@drover/plugin/serve'
import type { Entry } from '../log/entry.ts'
import type { Commit } from '../log/journal.ts'
import { type Dispatches, dispatchesOf } from '../log/ledger.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    dispatcher: Dispatcher
  }
}

function wakeOf({ info, ledger }: SessionRecord, events: SessionEvent[]): Wake {
  return { session: info, head: ledger.head, checkpoint: ledger.checkpoint, events, losses: ledger.losses }
}

async function toolWork(entry: Entry, { info, ledger }: SessionRecord, open: OpenCall): Promise<ToolWork> {
  const call = await entry.eventAt<'tool/call'>(open.seq)
  const turn = await entry.eventAt<'turn/start'>(ledger.turn)
  const reply = await entry.eventAt<'assistant/message'>(ledger.reply)
  const resume: ResumeEvent[] = []
  for (const seq of open.resume) resume.push(await entry.eventAt<ResumeEvent['type']>(seq))
  const { principal, claims, traceparent } = turn.data
  const metadata = turn.data.metadata && { ...info.metadata, ...turn.data.metadata }
  const args = reply.data.toolCalls.find(({ callId }) => callId === open.id)?.arguments ?? ''
  return {
    session: info,
    call,
    arguments: args,
    turn: turn.data.turn,
    principal,
    claims,
    metadata,
    traceparent,
    resume,
    answer: open.answer,
  }
}

/** Sends owed work on its way. Any of it may be lost: the supervisor finds that out, and sends it again. */
export class Dispatcher {
  readonly #bus: Bus

  constructor(bus: Bus) {
    this.#bus = bus
  }

  committed({ entry, operation, before, after, events }: Commit): void {
    const { holder } = after.ledger
    if (holder && events.length > 0 && operation.kind !== 'decision') this.#bus.tell(holder, Notice, wakeOf(after, events))
    this.send(entry, after, dispatchesOf(before.ledger, after.ledger), events)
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
    this.#bus.enqueue(queues.wake(record.lane), record.info, wakeOf(record, events), () => wakeOf(record, []))
  }

  abort({ info }: SessionRecord, calls: readonly OpenCall[]): void {
    for (const { id, worker } of calls) if (worker) this.#bus.tell(worker, AbortCall, { session: refOf(info), callId: id })
  }

  send(entry: Entry, record: SessionRecord, { wake, calls, aborts }: Dispatches, events: SessionEvent[] = []): void {
    if (wake) this.wake(record, events)
    this.abort(record, aborts)
    for (const call of calls) {
      const reference = (): ToolDispatch => ({ session: refOf(record.info), callId: call.id })
      toolWork(entry, record, call)
        .catch(reference)
        .then((work) =>
          this.#bus.enqueue(queues.tools(record.lane, call.pool), record.info, call.answer ? reference() : work, reference),
        )
    }
  }
}

export const inject = ['bus', 'journal']

export function apply(ctx: Context): void {
  const { journal } = ctx
  const dispatcher = new Dispatcher(ctx.bus)
  ctx.provide('dispatcher', dispatcher)
  ctx.on('store/committed', (commit) => dispatcher.committed(commit))

  serve(ctx, GetToolWork, async ({ session, callId }) => {
    const entry = await journal.load(session.uid)
    const call = entry?.record.ledger.calls.find(({ id, state, cancelled }) => id === callId && state === 'queued' && !cancelled)
    return entry && call ? toolWork(entry, entry.record, call) : null
  })
}
