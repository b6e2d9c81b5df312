import { type Actor, actorOf } from '@drover/contracts/actor'
import type { Allowance } from '@drover/contracts/agent'
import type { Checkpoint } from '@drover/contracts/compaction'
import type { JsonObject } from '@drover/contracts/content'
import type { EventData, SessionEvent } from '@drover/contracts/events'
import type {
  FinishReason,
  ModelFailure,
  RequestHeader,
  ToolCall,
  Usage,
} from '@drover/contracts/llm'
import { Lists } from './lists.ts'
import { bytesOf, replyBytes, tokensIn } from './size.ts'
import { addUsage, NO_USAGE } from './usage.ts'

export type InboxMessage = EventData<'inbox/added'> & { seq: number }

export interface CallState {
  callId: string
  name: string
  status: 'pending' | 'queued' | 'claimed' | 'parked' | 'closed'
  /** The size of its result. */
  bytes?: number
}

export interface StepState {
  number: number
  /** The attempts that failed. The next one is `failures.length + 1`. */
  failures: readonly ModelFailure[]
  retryAt?: number
  /** How many attempts had failed when the history was last compacted for this step. */
  compactedAt?: number
  reply?: { text: string; finish?: FinishReason; calls: readonly CallState[] }
  ended: boolean
}

export interface TurnState {
  number: number
  /** Of its `turn/start`. */
  seq: number
  startedAt: string
  principal?: string
  keyId?: string
  /** Of the caller's token. Two issuers may use the same principal. */
  issuer?: string
  /** The other callers whose messages it has taken in. Its calls must pass policy as each of them. */
  others?: readonly Actor[]
  /** What its parent has left it. */
  budget?: Allowance
  /** The runs whose messages this turn has consumed. */
  runs: readonly { id: string; outputSchema?: JsonObject }[]
  usage: Usage
  /** Without that of its subagents. Unset until one has answered. */
  ownUsage?: Usage
  /** Whether it has taken any input from the inbox, and whether the model has replied. */
  consumed: boolean
  answered: boolean
  /** How many messages plugins have put to the model, by their `source`. */
  prompts: Readonly<Record<string, number>>
  /** The latest reply's calls, and how many replies in a row have made exactly those. */
  repeats?: { calls: readonly ToolCall[]; count: number }
  /** The latest step, ended or not. */
  step?: StepState
}

/** All that the loop needs to know of a log. Its size does not depend on the log's length. */
export interface LoopState {
  head: number
  inbox: readonly InboxMessage[]
  /** The seq of a cancel that has not been honoured yet. */
  cancel?: number
  turns: number
  turn?: TurnState
  header?: RequestHeader
  /** The event that `header` came from, or 0. */
  headerSeq: number
  usage: Usage
  /**
   * The size of the next request, in tokens. `estimated` is of its messages alone. `reported` is of all of it:
   * the provider's last count, and the estimate for what has come since.
   */
  context: { estimated: number; reported: number }
  /** Whether the model has been shown only the ends of something. */
  abridged: boolean
  /** A caller has asked for a compaction, and has had no answer. */
  compact?: boolean
}

export const INITIAL_STATE: LoopState = {
  head: 0,
  inbox: [],
  turns: 0,
  // With every key there from the start, all states have one shape, and copying one stays cheap.
  turn: undefined,
  header: undefined,
  headerSeq: 0,
  cancel: undefined,
  compact: undefined,
  usage: NO_USAGE,
  context: { estimated: 0, reported: 0 },
  abridged: false,
}

const NEW_TURN: TurnState = {
  number: 0,
  seq: 0,
  startedAt: '',
  principal: undefined,
  keyId: undefined,
  issuer: undefined,
  others: undefined,
  budget: undefined,
  runs: [],
  usage: NO_USAGE,
  ownUsage: undefined,
  consumed: false,
  answered: false,
  prompts: {},
  repeats: undefined,
  step: undefined,
}

export function fold(events: Iterable<SessionEvent>, state: LoopState = INITIAL_STATE): LoopState {
  const lists = new Lists()
  for (const event of events) state = apply({ ...state, head: event.seq }, event, lists)
  return lists.saveCalls(lists.saveInbox(state))
}

export function evolve(state: LoopState, event: SessionEvent): LoopState {
  return fold([event], state)
}

function apply(state: LoopState, event: SessionEvent, lists: Lists): LoopState {
  switch (event.type) {
    case 'session/forked':
      return {
        ...lists.saveInbox(state),
        inbox: [],
        cancel: undefined,
        compact: undefined,
        usage: NO_USAGE,
      }
    case 'inbox/added':
      lists.inbox(state).add({ ...event.data, seq: event.seq })
      return state
    case 'inbox/dropped': {
      const dropped = event.data.ids.flatMap((id) => lists.inbox(state).remove(id) ?? [])
      // Between turns, dropping the input is all that a cancel asks for.
      return event.data.reason === 'rejected'
        ? consume(state, dropped)
        : { ...state, cancel: state.turn && state.cancel }
    }
    case 'user/message': {
      const { id } = event.data
      const claimed = id ? lists.inbox(state).remove(id) : undefined
      return hear(
        id ? consume(includeSender(state, claimed), claimed ? [claimed] : []) : state,
        event.data,
      )
    }
    case 'cancel/requested':
      return {
        ...state,
        compact: undefined,
        cancel: state.turn || lists.inbox(state).size > 0 ? event.seq : undefined,
      }
    case 'turn/start': {
      const { turn: number, principal, keyId, budget } = event.data
      const issuer = issuerOf(event.data)
      return {
        ...state,
        turns: number,
        turn: {
          ...NEW_TURN,
          number,
          seq: event.seq,
          startedAt: event.time,
          principal,
          keyId,
          issuer,
          budget,
        },
      }
    }
    case 'turn/end':
      return { ...state, turn: undefined, cancel: undefined }
    case 'request/header':
      return { ...state, header: event.data, headerSeq: event.seq }
    case 'step/start':
      return withTurn(lists.saveCalls(state), {
        step: { number: event.data.step, failures: [], ended: false },
      })
    case 'step/end':
      return withStep(listResults(lists.saveCalls(state), event.data.clip), { ended: true })
    case 'assistant/attempt': {
      const failures = [...(state.turn?.step?.failures ?? []), event.data.error]
      return withStep(spend(state, event.data.usage), { failures, retryAt: event.data.retryAt })
    }
    case 'assistant/message':
      return answer(spend(lists.saveCalls(state), event.data.usage), event.data)
    case 'tool/call':
    case 'approval/decided':
      return lists.withCall(state, event.data.callId, 'queued')
    case 'tool/answered':
      return lists.withCall(spend(state, event.data.usage, true), event.data.callId, 'queued')
    case 'tool/start':
      return lists.withCall(state, event.data.callId, 'claimed')
    case 'tool/parked':
    case 'approval/asked':
      return lists.withCall(state, event.data.callId, 'parked')
    case 'tool/result': {
      const { callId, content, context, spill } = event.data
      if (spill) state.abridged = true
      return lists.withCall(
        context ? grow(state, tokensIn(bytesOf(context.join(' ')))) : state,
        callId,
        'closed',
        bytesOf(content),
      )
    }
    case 'compaction/requested':
      return { ...state, compact: true }
    case 'compaction/skipped':
      return { ...state, compact: undefined }
    case 'compaction/summarised':
      return spend(state, event.data.usage)
    case 'compaction/applied':
      return restore(lists.saveInbox(state), event.data)
    default:
      return state
  }
}

/** Only for a state with no open reply and no cancel to honour. */
export function checkpointOf({
  inbox,
  turns,
  usage,
  header,
  abridged,
  turn,
}: LoopState): Checkpoint {
  const session = { inbox: inbox.map(({ seq }) => seq), turns, usage, header, abridged }
  if (!turn) return session
  const { repeats: _, step, ...rest } = turn
  return {
    ...session,
    turn: { ...rest, step: step && { number: step.number, failures: step.failures } },
  }
}

/** It takes nothing from the state but the waiting messages, so a fold that starts with those and this event loses nothing. */
function restore(
  { head, inbox }: LoopState,
  { checkpoint, tokens }: EventData<'compaction/applied'>,
): LoopState {
  const { turn } = checkpoint
  const waiting = new Set(checkpoint.inbox)
  const step = turn?.step && { ...turn.step, compactedAt: turn.step.failures.length, ended: false }
  return {
    ...checkpoint,
    head,
    headerSeq: checkpoint.header ? head : 0,
    inbox: inbox.filter(({ seq }) => waiting.has(seq)),
    turn: turn && { ...turn, step },
    context: { estimated: tokens.after, reported: 0 },
  }
}

function hear(before: LoopState, { content, source }: EventData<'user/message'>): LoopState {
  const state = grow(before, tokensIn(bytesOf(content)))
  if (!source || !state.turn) return withTurn(state, { repeats: undefined })
  const { prompts } = state.turn
  const count = Object.hasOwn(prompts, source) ? (prompts[source] ?? 0) : 0
  return withTurn(state, { prompts: { ...prompts, [source]: count + 1 } })
}

/** Adds the message's sender to the callers that the turn acts for. A message with no principal comes from a plugin. */
function includeSender(state: LoopState, message: InboxMessage | undefined): LoopState {
  const { turn } = state
  if (!turn || !message) return state
  let { others } = turn
  for (const actor of [message, ...(message.others ?? [])]) {
    const isSame = ({ principal, keyId }: Actor, issuer: string | undefined): boolean =>
      principal === actor.principal && keyId === actor.keyId && issuer === issuerOf(actor)
    const isKnown =
      isSame(turn, turn.issuer) || others?.some((other) => isSame(other, issuerOf(other)))
    if (actor.principal !== undefined && !isKnown) others = [...(others ?? []), actorOf(actor)]
  }
  return others === turn.others ? state : withTurn(state, { others })
}

function issuerOf({ claims }: Actor): string | undefined {
  return typeof claims?.iss === 'string' ? claims.iss : undefined
}

function answer(state: LoopState, data: EventData<'assistant/message'>): LoopState {
  const { turn, context } = state
  if (!turn?.step) return state
  const { text, finish, toolCalls, usage } = data
  const tokens = tokensIn(replyBytes(data))
  const calls = toolCalls.map(
    ({ callId, name }): CallState => ({ callId, name, status: 'pending' }),
  )
  const count = turn.repeats && areSame(turn.repeats.calls, toolCalls) ? turn.repeats.count + 1 : 1
  return {
    ...state,
    context: { estimated: context.estimated + tokens, reported: usage.inputTokens + tokens },
    turn: {
      ...turn,
      answered: true,
      repeats: calls.length > 0 ? { calls: toolCalls, count } : undefined,
      step: { ...turn.step, reply: { text, finish, calls } },
    },
  }
}

function areSame(a: readonly ToolCall[], b: readonly ToolCall[]): boolean {
  return (
    a.length === b.length &&
    a.every((call, index) => call.name === b[index]?.name && call.arguments === b[index].arguments)
  )
}

function listResults(state: LoopState, clip: number | undefined): LoopState {
  let tokens = 0
  for (const { bytes = 0 } of state.turn?.step?.reply?.calls ?? [])
    tokens += tokensIn(Math.min(bytes, clip ?? bytes))
  return grow(clip ? { ...state, abridged: true } : state, tokens)
}

function grow(state: LoopState, tokens: number): LoopState {
  const { estimated, reported } = state.context
  return { ...state, context: { estimated: estimated + tokens, reported: reported + tokens } }
}

/** Consumed input belongs to the turn, whether the model sees it or a hook rejected it. */
function consume(state: LoopState, messages: readonly InboxMessage[]): LoopState {
  const runs = messages.flatMap(({ run, outputSchema }) => (run ? [{ id: run, outputSchema }] : []))
  const before = state.turn?.runs ?? []
  return withTurn(state, { consumed: true, runs: runs.length > 0 ? [...before, ...runs] : before })
}

function spend(state: LoopState, usage: Usage | undefined, delegated = false): LoopState {
  if (!usage) return state
  const { turn } = state
  const ownUsage = delegated
    ? (turn?.ownUsage ?? turn?.usage)
    : turn?.ownUsage && addUsage(turn.ownUsage, usage)
  return {
    ...state,
    usage: addUsage(state.usage, usage),
    turn: turn && { ...turn, usage: addUsage(turn.usage, usage), ownUsage },
  }
}

function withTurn(state: LoopState, change: Partial<TurnState>): LoopState {
  return state.turn ? { ...state, turn: { ...state.turn, ...change } } : state
}

function withStep(state: LoopState, change: Partial<StepState>): LoopState {
  return state.turn?.step ? withTurn(state, { step: { ...state.turn.step, ...change } }) : state
}
