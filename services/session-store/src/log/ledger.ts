/**
 * The rules for writing to a session, as pure functions.
 *
 * A session's ledger records its pending work: whether a loop must run, and each tool call that has
 * no result yet. `apply` decides whether an operation may be written, and returns the new ledger.
 * `dispatchesOf`, in `pending.ts`, then says which work to send to loops and workers.
 */
import { DroverError } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import { LIMITS } from '@drover/contracts/limits'
import type { NextStep, Release } from '@drover/contracts/store'
import type { Address } from '@drover/contracts/subjects'
import type { OnLoss } from '@drover/contracts/work'
import type { CallAnswer, Ledger, OpenCall } from '@drover/plugin/store'
import { append, type Change, withCall } from './append.ts'
import { callHeldWith, isUnheld } from './pending.ts'
import { cancelRetries, recover } from './recovery.ts'

/** A claim that the store makes for a worker, with a token from that worker's offer. */
export interface Claim {
  callId: string
  worker: Address
  token: string
}

export type Operation =
  /**
   * A message, a cancel or a plugin's event. If it starts a turn and is not `admitted`, the session
   * joins the backlog.
   */
  | { kind: 'input'; events: readonly EventDraft[]; admitted: boolean }
  /**
   * A loop appends events, based on the log up to the seq `basedOn`. `contended` means that another
   * tenant is waiting for admission.
   */
  | {
      kind: 'decision'
      from: Address
      basedOn: number
      events: readonly EventDraft[]
      release?: Release
      contended?: boolean
      checksum?: number
      /** The names of the tools that use the session's workspace. */
      workspaceTools?: ReadonlySet<string>
      /** Claims on the calls that `events` make. */
      claims?: readonly Claim[]
      next?: NextStep
    }
  /** A loop becomes the session's holder, without appending anything. */
  | { kind: 'hold'; from: Address }
  /**
   * A worker takes, claims, parks or finishes a call. `token` identifies its delivery, and `round`
   * is the length of the call's `resume` in that delivery.
   */
  | {
      kind: 'report'
      from: Address
      callId: string
      token: string
      round: number
      events: readonly EventDraft[]
      onLoss?: OnLoss
    }
  /** A parked call gets its answer, or the decision on its approval. */
  | { kind: 'answer'; event: EventDraft<'approval/decided' | 'tool/answered'>; answer?: string }
  /**
   * `admit`: the session leaves the backlog. `alarm`: the time at which its loop asked to be woken
   * has come.
   */
  | { kind: 'admit' | 'alarm' }
  /** A caller on NATS waits for a run of this session. */
  | { kind: 'subscribe' }
  /** A loop or a worker is gone. */
  | { kind: 'lost'; address: Address }
  /** A worker's connection has closed. It may come back, so only calls that can run again move. */
  | { kind: 'disconnected'; address: Address }
  /** A live worker no longer has the calls that were delivered with these tokens. */
  | { kind: 'forgotten'; tokens: readonly string[] }
  /** The call that the store claimed with this token has not started, and never will. */
  | { kind: 'returned'; token: string }
  /** The queue no longer has these calls, and no worker holds them. */
  | { kind: 'redeliver'; callIds: readonly string[] }

/**
 * Why an operation was not written.
 * - `conflict`: the log has changed since the loop read it.
 * - `superseded`: another process holds the work now.
 * - `moot`: the operation no longer applies, so there is nothing to write.
 */
export type Refusal = 'conflict' | 'superseded' | 'moot'

/** Lists the optional keys too, so that ledgers share one V8 object shape and are cheap to copy. */
export const EMPTY_LEDGER: Ledger = {
  head: 0,
  checksum: undefined,
  checkpoint: 0,
  turn: 0,
  reply: 0,
  ended: undefined,
  inbox: 0,
  inboxBytes: undefined,
  spent: undefined,
  wake: 'none',
  holder: undefined,
  waitsFor: undefined,
  losses: undefined,
  calls: [],
  next: undefined,
}

/** `now` is the time of the commit, in epoch milliseconds. */
export function apply(ledger: Ledger, operation: Operation, now: number): Change | Refusal {
  switch (operation.kind) {
    case 'input':
      return input(ledger, operation.events, operation.admitted)
    case 'decision':
      return decision(ledger, operation)
    case 'hold':
      if (ledger.wake !== 'pending' || (ledger.holder && ledger.holder !== operation.from))
        return 'superseded'
      return { ledger: { ...ledger, holder: operation.from }, events: [] }
    case 'report':
      return report(ledger, operation, now)
    case 'answer': {
      const { type, data } = operation.event
      const call = ledger.calls.find(({ id }) => id === data.callId)
      const isAwaited =
        call?.state === 'parked' &&
        !call.cancelled &&
        (call.awaits === 'approval') === (type === 'approval/decided')
      return isAwaited
        ? append(withCall(ledger, call.id, { answer: operation.answer }), [operation.event])
        : 'moot'
    }
    case 'admit':
      return ledger.wake === 'backlog'
        ? { ledger: { ...ledger, wake: 'pending' }, events: [] }
        : 'moot'
    case 'alarm':
      return ledger.wake === 'none' && ledger.turn
        ? { ledger: { ...ledger, wake: 'pending' }, events: [] }
        : 'moot'
    case 'subscribe':
      return ledger.replies ? 'moot' : { ledger: { ...ledger, replies: true }, events: [] }
    case 'lost': {
      const losses = ledger.calls.length > 0 ? undefined : (ledger.losses ?? 0) + 1
      return recover(
        ledger.holder === operation.address ? { ...ledger, holder: undefined, losses } : ledger,
        (call) => call.worker === operation.address,
      )
    }
    case 'disconnected': {
      const mayMove = ({ worker, onLoss }: OpenCall): boolean =>
        worker === operation.address && onLoss === 'retry'
      return ledger.calls.some(mayMove) ? recover(ledger, mayMove) : 'moot'
    }
    case 'forgotten': {
      const isForgotten = ({ token }: OpenCall): boolean =>
        token !== undefined && operation.tokens.includes(token)
      return ledger.calls.some(isForgotten) ? recover(ledger, isForgotten) : 'moot'
    }
    case 'returned': {
      const call = callHeldWith(ledger, operation.token)
      if (!call?.isDirect) return 'moot'
      return recover(withCall(ledger, call.id, { onLoss: 'retry' }), ({ id }) => id === call.id)
    }
    case 'redeliver':
      return recover(ledger, (call) => isUnheld(call) && operation.callIds.includes(call.id))
  }
}

function input(before: Ledger, inputs: readonly EventDraft[], admitted: boolean): Change {
  const cancels = inputs.some(({ type }) => type === 'cancel/requested')
  const events = cancels ? [...cancelRetries(before), ...inputs] : inputs
  const { ledger } = append(before, events)
  if (ledger.inbox > Math.max(before.inbox, LIMITS.inboxMessages))
    throw new DroverError(
      'OVERLOADED',
      `${LIMITS.inboxMessages} messages of this session are already waiting`,
    )
  if ((ledger.inboxBytes ?? 0) > Math.max(before.inboxBytes ?? 0, LIMITS.inboxBytes))
    throw new DroverError(
      'OVERLOADED',
      `the messages that wait in this session may have ${LIMITS.inboxBytes / 2 ** 20} MB in all`,
    )
  // A cancel skips the backlog: ending a turn is cheap, and its caller should not wait for that.
  if (cancels)
    return {
      ledger: { ...ledger, wake: 'pending', spent: ledger.inbox === 0 || undefined },
      events,
    }
  const wakes = events.some(
    (event) =>
      event.type === 'compaction/requested' ||
      (event.type === 'inbox/added' && event.data.mode !== 'inject'),
  )
  if (!wakes || ledger.wake !== 'none') return { ledger, events }
  return { ledger: { ...ledger, wake: admitted || ledger.turn ? 'pending' : 'backlog' }, events }
}

function decision(
  before: Ledger,
  operation: Extract<Operation, { kind: 'decision' }>,
): Change | Refusal {
  const { from, basedOn, events, release, contended, checksum, claims, next } = operation
  if (before.wake !== 'pending' || (before.holder && before.holder !== from)) return 'superseded'
  if (basedOn !== before.head || (checksum !== undefined && checksum !== (before.checksum ?? 0)))
    return 'conflict'
  for (const event of events) {
    if (
      event.type === 'tool/result' &&
      before.calls.some(({ id, state }) => id === event.data.callId && state === 'claimed')
    ) {
      throw new DroverError(
        'INVALID_EVENT',
        `call ${event.data.callId} is claimed, so only its worker may close it`,
      )
    }
  }
  const deferredAt = contended ? unadmittedTurnAt(before, events) : -1
  const kept = deferredAt < 0 ? events : events.slice(0, deferredAt)
  const { ledger } = append(before, kept, operation.workspaceTools)
  if (!ledger.turn && ledger.calls.length > 0)
    throw new DroverError('INVALID_EVENT', 'a tool call must have its result within its turn')
  if (deferredAt >= 0)
    return {
      ledger: {
        ...ledger,
        losses: undefined,
        holder: undefined,
        wake: 'backlog',
        spent: undefined,
      },
      events: kept,
    }
  const decided: Change = {
    ledger: {
      ...ledger,
      losses: events.length > 0 ? undefined : ledger.losses,
      holder: release ? undefined : from,
      waitsFor: release?.waitsFor,
      wake: release?.kind === 'rest' ? 'none' : 'pending',
      spent: release?.kind === 'rest' ? undefined : ledger.spent,
      next: release ? undefined : next,
    },
    events,
  }
  return claims?.reduce(withClaim, decided) ?? decided
}

function withClaim(change: Change, { callId, worker, token }: Claim): Change {
  if (!change.ledger.calls.some((call) => call.id === callId && isUnheld(call))) return change
  const ledger = withCall(change.ledger, callId, { worker, token, isDirect: true })
  return extend({ ...change, ledger }, [{ type: 'tool/start', data: { callId, worker } }])
}

function extend({ ledger, events }: Change, more: readonly EventDraft[]): Change {
  return { ledger: append(ledger, more).ledger, events: [...events, ...more] }
}

/**
 * A session is admitted for one turn at a time. Returns the index of the event that starts a
 * further turn, or -1.
 */
function unadmittedTurnAt({ spent }: Ledger, events: readonly EventDraft[]): number {
  const ended = events.findIndex(({ type }) => type === 'turn/end')
  return events.findIndex(
    ({ type }, index) => type === 'turn/start' && (spent || (ended >= 0 && index > ended)),
  )
}

function report(
  before: Ledger,
  { from, callId, token, round, events, onLoss }: Extract<Operation, { kind: 'report' }>,
  now: number,
): Change | Refusal {
  const call = before.calls.find(({ id }) => id === callId)
  if (!call || call.state === 'parked' || call.resume.length !== round) return 'moot'
  if (call.rolledBack?.includes(token)) return 'superseded'
  const type = events.at(-1)?.type
  const holder = {
    worker: from,
    token,
    onLoss: onLoss ?? (call.token === token ? call.onLoss : undefined),
  }
  if (call.state === 'claimed') {
    if (call.token !== token) return 'superseded'
    // The worker that has the claim is retrying. Its claim stands, even if a cancel has come since.
    if (type === undefined || type === 'tool/start')
      return { ledger: withCall(before, callId, holder), events: [] }
  } else if (call.cancelled) {
    return 'moot'
  } else if (type === undefined || type === 'tool/start') {
    if (type === undefined && call.worker && call.token !== token) return 'superseded'
    const change = append(withCall(before, callId, holder), events)
    // A call that runs again is claimed again, but the log has its `tool/start` already.
    return call.rolledBack
      ? { ledger: { ...change.ledger, head: before.head }, events: [] }
      : change
  }
  const { ledger } = append(before, events)
  // Wake the loop, even if all it will do is release a session that now waits for a person.
  const reported: Change = { ledger: { ...ledger, wake: 'pending' }, events }
  const { next, calls } = ledger
  if (!next || calls.length > 0) return reported
  if (now > next.by) return { ledger: { ...reported.ledger, next: undefined }, events }
  return extend(reported, [
    { type: 'step/end', data: { step: next.step - 1 } },
    { type: 'step/start', data: { step: next.step } },
  ])
}

/** The operation that writes an answer. Throws TOO_LARGE. */
export function answerOperation(answer: CallAnswer): Extract<Operation, { kind: 'answer' }> {
  if ('decision' in answer)
    return { kind: 'answer', event: { type: 'approval/decided', data: answer } }
  // No policy has checked the output yet, so it is kept in the ledger and not in the event.
  const { output, error, ...data } = answer
  const json = JSON.stringify({ output, error })
  if (json.length > LIMITS.eventBytes)
    throw new DroverError('TOO_LARGE', `an answer may have ${LIMITS.eventBytes} bytes at most`)
  return { kind: 'answer', event: { type: 'tool/answered', data }, answer: json }
}
