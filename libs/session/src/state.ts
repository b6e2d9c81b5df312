import type { JsonObject } from '@drover/contracts/content'
import type { EventData, SessionEvent } from '@drover/contracts/events'
import type { FinishReason, ModelFailure, RequestHeader, Usage } from '@drover/contracts/llm'
import { addUsage, NO_USAGE } from './usage.ts'

export type InboxMessage = EventData<'inbox/added'> & { seq: number }

export interface CallState {
  callId: string
  name: string
  status: 'pending' | 'queued' | 'claimed' | 'parked' | 'closed'
}

export interface StepState {
  number: number
  /** The attempts that failed. The next one is `failures.length + 1`. */
  failures: readonly ModelFailure[]
  retryAt?: number
  reply?: { finish?: FinishReason; calls: readonly CallState[] }
  ended: boolean
}

export interface TurnState {
  number: number
  startedAt: string
  principal?: string
  /** The runs whose messages this turn has consumed. */
  runs: readonly { id: string; outputSchema?: JsonObject }[]
  usage: Usage
  /** Whether it has taken any input from the inbox, and whether the model has replied. */
  consumed: boolean
  answered: boolean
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
  usage: Usage
}

export const INITIAL_STATE: LoopState = { head: 0, inbox: [], turns: 0, usage: NO_USAGE }

export function fold(events: Iterable<SessionEvent>, state: LoopState = INITIAL_STATE): LoopState {
  for (const event of events) state = evolve(state, event)
  return state
}

export function evolve(before: LoopState, event: SessionEvent): LoopState {
  const state = { ...before, head: event.seq }
  switch (event.type) {
    case 'session/forked':
      return { ...state, inbox: [], cancel: undefined, usage: NO_USAGE }
    case 'inbox/added':
      return { ...state, inbox: [...state.inbox, { ...event.data, seq: event.seq }] }
    case 'inbox/dropped':
      return event.data.reason === 'rejected' ? consume(state, event.data.ids) : dropCancelled(state, event.data.ids)
    case 'user/message':
      return event.data.id ? consume(state, [event.data.id]) : state
    case 'cancel/requested':
      return state.turn || state.inbox.length > 0 ? { ...state, cancel: event.seq } : state
    case 'turn/start': {
      const { turn: number, principal } = event.data
      return {
        ...state,
        turns: number,
        turn: { number, startedAt: event.time, principal, runs: [], usage: NO_USAGE, consumed: false, answered: false },
      }
    }
    case 'turn/end':
      return { ...state, turn: undefined, cancel: undefined }
    case 'request/header':
      return { ...state, header: event.data }
    case 'step/start':
      return withTurn(state, { step: { number: event.data.step, failures: [], ended: false } })
    case 'step/end':
      return withStep(state, { ended: true })
    case 'assistant/attempt': {
      const failures = [...(state.turn?.step?.failures ?? []), event.data.error]
      return withStep(spend(state, event.data.usage), { failures, retryAt: event.data.retryAt })
    }
    case 'assistant/message': {
      const calls = event.data.toolCalls.map(({ callId, name }): CallState => ({ callId, name, status: 'pending' }))
      return withStep(withTurn(spend(state, event.data.usage), { answered: true }), {
        reply: { finish: event.data.finish, calls },
      })
    }
    case 'tool/call':
    case 'approval/decided':
      return withCall(state, event.data.callId, 'queued')
    case 'tool/answered':
      return withCall(spend(state, event.data.usage), event.data.callId, 'queued')
    case 'tool/start':
      return withCall(state, event.data.callId, 'claimed')
    case 'tool/parked':
    case 'approval/asked':
      return withCall(state, event.data.callId, 'parked')
    case 'tool/result':
      return withCall(state, event.data.callId, 'closed')
    default:
      return state
  }
}

/** Consumed input belongs to the turn, whether the model sees it or a hook rejected it. */
function consume(state: LoopState, ids: readonly string[]): LoopState {
  const runs = state.inbox.flatMap(({ id, run, outputSchema }) => (run && ids.includes(id) ? [{ id: run, outputSchema }] : []))
  return withTurn(without(state, ids), { consumed: true, runs: [...(state.turn?.runs ?? []), ...runs] })
}

/** Between turns, dropping the input is all that a cancel asks for. */
function dropCancelled(state: LoopState, ids: readonly string[]): LoopState {
  return { ...without(state, ids), cancel: state.turn && state.cancel }
}

function without(state: LoopState, ids: readonly string[]): LoopState {
  const gone = new Set(ids)
  return { ...state, inbox: state.inbox.filter(({ id }) => !gone.has(id)) }
}

function spend(state: LoopState, usage: Usage | undefined): LoopState {
  if (!usage || !state.turn) return state
  return { ...state, usage: addUsage(state.usage, usage), turn: { ...state.turn, usage: addUsage(state.turn.usage, usage) } }
}

function withTurn(state: LoopState, change: Partial<TurnState>): LoopState {
  return state.turn ? { ...state, turn: { ...state.turn, ...change } } : state
}

function withStep(state: LoopState, change: Partial<StepState>): LoopState {
  return state.turn?.step ? withTurn(state, { step: { ...state.turn.step, ...change } }) : state
}

function withCall(state: LoopState, callId: string, status: CallState['status']): LoopState {
  const reply = state.turn?.step?.reply
  if (!reply) return state
  return withStep(state, {
    reply: { ...reply, calls: reply.calls.map((call) => (call.callId === callId ? { ...call, status } : call)) },
  })
}
