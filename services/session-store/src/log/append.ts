/** How each type of event changes a session's ledger. */
import type { EventDraft } from '@drover/contracts/events'
import { DEFAULT_POOL } from '@drover/contracts/ids'
import type { NextStep } from '@drover/contracts/store'
import type { Ledger, OpenCall } from '@drover/plugin/store'
import { bytesOf } from '@drover/session/size'

/** The ledger after an operation, and the events to append. */
export interface Change {
  ledger: Ledger
  events: readonly EventDraft[]
}

/** Updates the ledger for events that are being appended. It marks calls of `workspaceTools`. */
export function append(
  before: Ledger,
  events: readonly EventDraft[],
  workspaceTools?: ReadonlySet<string>,
): Change {
  const ledger = { ...before }
  for (const event of events) {
    const seq = ++ledger.head
    ledger.next &&= nextAfter(ledger.next, event)
    switch (event.type) {
      case 'inbox/added': {
        const { content, outputSchema, metadata, claims, tools } = event.data
        const extras =
          outputSchema || metadata || claims || tools
            ? JSON.stringify([outputSchema, metadata, claims, tools]).length
            : 0
        countInbox(ledger, 1, bytesOf(content) + extras)
        break
      }
      case 'user/message':
        if (event.data.id) countInbox(ledger, -1, -bytesOf(event.data.content))
        break
      case 'inbox/dropped':
        countInbox(ledger, -event.data.ids.length, 0)
        break
      case 'turn/start':
        ledger.turn = seq
        ledger.spent = undefined
        break
      case 'turn/end':
        ledger.turn = 0
        ledger.ended = seq
        ledger.spent = true
        break
      case 'assistant/message':
        ledger.reply = seq
        break
      case 'compaction/applied':
        ledger.checkpoint = seq
        break
      case 'cancel/requested':
        ledger.calls = ledger.calls.map((call) => ({ ...call, cancelled: true }))
        break
      case 'tool/call':
        ledger.calls = [
          ...ledger.calls,
          {
            id: event.data.callId,
            seq,
            pool: event.data.pool ?? DEFAULT_POOL,
            state: 'queued',
            resume: [],
            deliveries: 1,
            isCallers: event.data.caller && true,
            usesWorkspace: workspaceTools?.has(event.data.name) || undefined,
          },
        ]
        break
      case 'tool/start':
        ledger.calls = withCall(ledger, event.data.callId, { state: 'claimed' }).calls
        break
      case 'approval/asked':
        ledger.calls = parkOrResume(ledger, event.data.callId, seq, 'approval')
        break
      case 'tool/parked':
        ledger.calls = parkOrResume(ledger, event.data.callId, seq, event.data.kind)
        break
      case 'approval/decided':
      case 'tool/answered':
        ledger.calls = parkOrResume(ledger, event.data.callId, seq, undefined)
        break
      case 'tool/result':
        ledger.calls = ledger.calls.filter(({ id }) => id !== event.data.callId)
        break
    }
  }
  return { ledger, events }
}

/** The loop ordered the next step knowing nothing but that calls would start and end. */
function nextAfter(next: NextStep, event: EventDraft): NextStep | undefined {
  if (event.type === 'tool/start') return next
  if (event.type !== 'tool/result') return undefined
  const resultBytes = next.resultBytes - bytesOf(event.data.content)
  return resultBytes < 0 ? undefined : { ...next, resultBytes }
}

function countInbox(ledger: Ledger, messages: number, bytes: number): void {
  ledger.inbox = Math.max(0, ledger.inbox + messages)
  ledger.inboxBytes = ledger.inbox > 0 ? Math.max(0, (ledger.inboxBytes ?? 0) + bytes) : undefined
}

export function withCall(ledger: Ledger, callId: string, change: Partial<OpenCall>): Ledger {
  return {
    ...ledger,
    calls: ledger.calls.map((call) => (call.id === callId ? { ...call, ...change } : call)),
  }
}

/** Parks a call or, with no `awaits`, queues it again. `seq` is that of the event that does so. */
function parkOrResume(
  { calls }: Ledger,
  callId: string,
  seq: number,
  awaits: string | undefined,
): OpenCall[] {
  const state = awaits ? 'parked' : 'queued'
  return calls.map((call) =>
    call.id === callId
      ? {
          ...call,
          state,
          awaits,
          resume: [...call.resume, seq],
          worker: undefined,
          token: undefined,
          isDirect: undefined,
          onLoss: undefined,
          rolledBack: undefined,
        }
      : call,
  )
}
