/** How each event changes a session's state. Import these from `state.ts`. */
import { type Actor, actorOf } from '@drover/contracts/actor'
import type { Checkpoint } from '@drover/contracts/compaction'
import type { EventData, SessionEvent } from '@drover/contracts/events'
import type { ToolCall } from '@drover/contracts/llm'
import { Lists } from './lists.ts'
import { bytesOf, replyBytes, tokensIn } from './size.ts'
import { spend, splitFor } from './spending.ts'
import type { CallState, InboxMessage, LoopState, StepState, TurnState } from './state.ts'
import { modelOf, NO_USAGE } from './usage.ts'

/** The state of an empty log. */
export const INITIAL_STATE: LoopState = {
  head: 0,
  inbox: [],
  turns: 0,
  // With every key present from the start, all states share one shape in V8 and copy quickly.
  turn: undefined,
  header: undefined,
  headerSeq: 0,
  cancel: undefined,
  compact: undefined,
  untouched: undefined,
  usage: NO_USAGE,
  context: { estimated: 0, reported: 0 },
  abridged: false,
}

const MAY_STORE_FILES = /^(tool\/call|session\/forked|workspace\/)/

const NEW_TURN: TurnState = {
  number: 0,
  seq: 0,
  startedAt: '',
  agentVersion: undefined,
  model: undefined,
  usageByModel: undefined,
  principal: undefined,
  keyId: undefined,
  issuer: undefined,
  others: undefined,
  budget: undefined,
  runs: [],
  tools: undefined,
  usage: NO_USAGE,
  ownUsage: undefined,
  consumed: false,
  answered: false,
  prompts: {},
  repeats: undefined,
  step: undefined,
}

/**
 * Applies events to a state, in linear time. The given state is not changed.
 *
 * @example
 * const { turn, inbox } = fold(await ctx.store.read(session, { after: 0 }))
 */
export function fold(events: Iterable<SessionEvent>, state: LoopState = INITIAL_STATE): LoopState {
  const lists = new Lists()
  for (const event of events) state = apply({ ...state, head: event.seq }, event, lists)
  return lists.saveCalls(lists.saveInbox(state))
}

/** Applies one event. For many events, `fold` is faster. */
export function evolve(state: LoopState, event: SessionEvent): LoopState {
  return fold([event], state)
}

function apply(state: LoopState, event: SessionEvent, lists: Lists): LoopState {
  if (state.untouched && MAY_STORE_FILES.test(event.type)) state.untouched = undefined
  switch (event.type) {
    case 'session/created':
      return {
        ...state,
        untouched: (event.data.workspace.kind === 'own' && !event.data.parent) || undefined,
      }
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
      // Between turns, a cancel is complete once its input has been dropped.
      return event.data.reason === 'rejected'
        ? takeInput(state, dropped)
        : { ...state, cancel: state.turn && state.cancel }
    }
    case 'user/message': {
      const { id } = event.data
      if (!id) return addMessage(state, event.data)
      const taken = lists.inbox(state).remove(id)
      return addMessage(takeInput(includeSender(state, taken), taken ? [taken] : []), event.data)
    }
    case 'cancel/requested':
      return {
        ...state,
        compact: undefined,
        cancel: state.turn || lists.inbox(state).size > 0 ? event.seq : undefined,
      }
    case 'turn/start': {
      const { turn: number, principal, keyId, budget, agentVersion } = event.data
      const issuer = issuerOf(event.data)
      return {
        ...state,
        turns: number,
        turn: {
          ...NEW_TURN,
          number,
          seq: event.seq,
          startedAt: event.time,
          model: state.header && modelOf(state.header.route),
          agentVersion,
          principal,
          keyId,
          issuer,
          budget,
        },
      }
    }
    case 'turn/end':
      return { ...state, turn: undefined, cancel: undefined }
    case 'request/header': {
      const model = modelOf(event.data.route)
      const turn = state.turn && { ...state.turn, model, usageByModel: splitFor(state.turn, model) }
      return { ...state, turn, header: event.data, headerSeq: event.seq }
    }
    case 'step/start':
      return withTurn(lists.saveCalls(state), {
        step: { number: event.data.step, failures: [], ended: false },
      })
    case 'step/end':
      return withStep(addResults(lists.saveCalls(state), event.data.clip), { ended: true })
    case 'assistant/attempt': {
      const failures = [...(state.turn?.step?.failures ?? []), event.data.error]
      return withStep(spend(state, event.data.usage), { failures, retryAt: event.data.retryAt })
    }
    case 'assistant/message':
      return addReply(spend(lists.saveCalls(state), event.data.usage), event.data)
    case 'tool/call':
    case 'approval/decided':
      return lists.withCall(state, event.data.callId, 'queued')
    case 'tool/answered':
      return lists.withCall(
        spend(state, event.data.usage, { delegated: true }),
        event.data.callId,
        'queued',
      )
    case 'tool/start':
      return lists.withCall(state, event.data.callId, 'claimed')
    case 'tool/parked':
    case 'approval/asked':
      return lists.withCall(state, event.data.callId, 'parked')
    case 'tool/result': {
      const { callId, content, context, spill } = event.data
      if (spill) state.abridged = true
      return lists.withCall(
        context ? addTokens(state, tokensIn(bytesOf(context.join(' ')))) : state,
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
      return spend(state, event.data.usage, { model: event.data.model })
    case 'compaction/applied':
      return restore(lists.saveInbox(state), event.data)
    default:
      return state
  }
}

/** The state as `compaction/applied` records it. It must have no open reply or pending cancel. */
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

/**
 * Rebuilds the state from a checkpoint. It needs only the inbox of the earlier state, so a fold can
 * start with the waiting messages and this event.
 */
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

function addMessage(before: LoopState, { content, source }: EventData<'user/message'>): LoopState {
  const state = addTokens(before, tokensIn(bytesOf(content)))
  if (!source || !state.turn) return withTurn(state, { repeats: undefined })
  const { prompts } = state.turn
  const count = Object.hasOwn(prompts, source) ? (prompts[source] ?? 0) : 0
  return withTurn(state, { prompts: { ...prompts, [source]: count + 1 } })
}

/** Adds a message's sender to the turn's callers. A plugin's message has no principal to add. */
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

function addReply(state: LoopState, data: EventData<'assistant/message'>): LoopState {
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

function addResults(state: LoopState, clip: number | undefined): LoopState {
  let tokens = 0
  for (const { bytes = 0 } of state.turn?.step?.reply?.calls ?? [])
    tokens += tokensIn(Math.min(bytes, clip ?? bytes))
  return addTokens(clip ? { ...state, abridged: true } : state, tokens)
}

function addTokens(state: LoopState, tokens: number): LoopState {
  const { estimated, reported } = state.context
  return { ...state, context: { estimated: estimated + tokens, reported: reported + tokens } }
}

/** Assigns the messages' runs to the turn, whether the model sees them or a hook rejected them. */
function takeInput(state: LoopState, messages: readonly InboxMessage[]): LoopState {
  const runs = messages.flatMap(({ run, outputSchema }) => (run ? [{ id: run, outputSchema }] : []))
  const before = state.turn?.runs ?? []
  const tools = messages.findLast((message) => message.tools)?.tools ?? state.turn?.tools
  return withTurn(state, {
    consumed: true,
    runs: runs.length > 0 ? [...before, ...runs] : before,
    tools,
  })
}

function withTurn(state: LoopState, change: Partial<TurnState>): LoopState {
  return state.turn ? { ...state, turn: { ...state.turn, ...change } } : state
}

function withStep(state: LoopState, change: Partial<StepState>): LoopState {
  return state.turn?.step ? withTurn(state, { step: { ...state.turn.step, ...change } }) : state
}
