import { decide } from '@drover/agent-loop/decide'
import { endTurn } from '@drover/agent-loop/endings'
import { nextStepOf } from '@drover/agent-loop/next-step'
import { type Attempt, awaits, enter, recordReply } from '@drover/agent-loop/steps'
import { type EventDraft, stamp } from '@drover/contracts/events'
import type { ModelReply } from '@drover/contracts/llm'
import type { NextStep, Release } from '@drover/contracts/store'
import type { OpenCall } from '@drover/plugin/store'
import { fold, INITIAL_STATE } from '@drover/session/state'
import type { Session, Store } from './store.ts'
import { Actor } from './world.ts'

/**
 * `approve` needs an approval before its claim. `park` has its effect, and then waits for an
 * answer. `change` only changes files, and `fetch` has an effect as well.
 */
export const UNSAFE = ['effect', 'parallel', 'approve', 'park', 'fetch']
export const TOOLS = ['echo', 'change', ...UNSAFE].map((name) => ({
  name,
  hash: '',
  isConcurrencySafe: name !== 'effect',
}))
const usage = { inputTokens: 1, outputTokens: 1 }

/**
 * The thinnest shell around the real `decide`. It may see the log late, and goes on when it has
 * been replaced.
 */
export class Loop extends Actor {
  readonly session: Session
  readonly #maxParallel: number
  #state = INITIAL_STATE
  #known = 0
  #held = false
  #again = false
  #asking: Attempt | undefined
  #ordered: number | undefined
  #answer: { attempt: Attempt; reply: ModelReply } | undefined

  constructor(store: Store, address: string, session: Session, maxParallel: number) {
    super(store, address)
    this.session = session
    this.#maxParallel = maxParallel
  }

  hear(head: number) {
    this.#known = Math.max(this.#known, head)
    this.#held = this.#again = true
    this.#advance()
  }

  override tick() {
    super.tick()
    // The gateway is given up on.
    this.#asking = undefined
    this.#advance()
  }

  #advance() {
    if (!this.alive || !this.#held || this.unanswered.size > 0) return
    const { random, faulty } = this.world
    const { id, log } = this.session
    this.#again = false
    this.#state = fold(log.slice(this.#state.head, this.#known), this.#state)
    let state = this.#state
    const events: EventDraft[] = []
    const stage = (drafts: EventDraft[]) => {
      events.push(...drafts)
      state = fold(stamp(drafts, id, state.head, ''), state)
    }
    if (this.#answer && awaits(state, this.#answer.attempt))
      stage(recordReply(state, this.#answer.attempt, this.#answer.reply))
    for (;;) {
      const decision = decide(state, { now: 0, tools: TOOLS, maxParallel: this.#maxParallel })
      if (decision.kind === 'append') stage(decision.events)
      else if (decision.kind === 'stop') stage(endTurn(decision.turn, decision.ending))
      else if (decision.kind === 'rest') return this.#commit(events, { kind: 'rest' })
      else if (faulty && random.chance(0.05)) return this.#commit(events, { kind: 'handover' })
      else if (decision.kind === 'step')
        stage([
          { type: 'step/start', data: { step: decision.step } },
          ...enter(decision.input, decision.input),
        ])
      else if (decision.kind === 'wait') {
        if (random.chance(0.1)) return this.#commit(events, { kind: 'rest' })
        if (events.length === 0) return
        const next = nextStepOf(state, { now: this.world.now, maxParallel: this.#maxParallel })
        this.#ordered = next?.step
        return this.#commit(events, undefined, undefined, next)
      } else {
        const attempt = {
          turn: decision.turn.number,
          step: decision.step.number,
          attempt: decision.attempt,
        }
        if (events.length > 0) return this.#commit(events, undefined, () => this.#askModel(attempt))
        if (attempt.step === this.#ordered) return this.#askModel(attempt)
        if (this.#asking && awaits(state, this.#asking)) return
        const error = { code: 'INTERRUPTED' as const, message: 'lost', retryable: true }
        stage([{ type: 'assistant/attempt', data: { attempt: attempt.attempt, error } }])
      }
    }
  }

  #commit(events: EventDraft[], release?: Release, then?: () => void, next?: NextStep) {
    this.ask(
      this.session,
      { kind: 'decision', from: this.address, basedOn: this.#state.head, events, release, next },
      ({ status, head }) => {
        this.#known = Math.max(this.#known, head)
        if (status === 'committed') then?.()
        if (status === 'superseded' || (status === 'committed' && release)) this.#held = this.#again
        this.#advance()
      },
    )
  }

  /** No two replies are alike, as with a real model. */
  #askModel(attempt: Attempt) {
    const { world } = this
    const names =
      this.#maxParallel > 2
        ? ['parallel', 'echo', 'change']
        : [...TOOLS.map(({ name }) => name), 'missing']
    const toolCalls = Array.from(
      { length: attempt.step < 3 ? world.random.between(0, this.#maxParallel + 1) : 0 },
      () => ({
        name: world.random.pick(names),
        arguments: `{"text":"${++world.ids}"}`,
      }),
    )
    this.#asking = attempt
    this.#ordered = undefined
    world.send(() => {
      if (this.#asking !== attempt) return
      this.#answer = { attempt, reply: { text: 'Reply', toolCalls, usage, finish: 'stop' } }
      this.#advance()
    })
  }
}

/** Callers, and the people who approve and answer. */
export class Client extends Actor {
  readonly accepted: { session: string; content: string }[] = []

  send(session: Session, mode: 'followup' | 'steer' | 'inject' | 'cancel') {
    const id = `m${++this.world.ids}`
    const event: EventDraft =
      mode === 'cancel'
        ? { type: 'cancel/requested', data: {} }
        : {
            type: 'inbox/added',
            data: { id, mode, content: id, run: mode === 'followup' ? id : undefined },
          }
    const accept = () =>
      mode !== 'cancel' && this.accepted.push({ session: session.id, content: id })
    this.ask(session, { kind: 'input', events: [event], admitted: false }, accept, { key: id })
  }

  upload(session: Session, line = `upload${++this.world.ids}`, base = session.workspace.tree) {
    this.ask(
      session,
      { kind: 'input', events: [], admitted: true },
      ({ status, tree }) => status === 'moved' && this.upload(session, line, tree),
      { key: line, files: { draft: line, base, tree: [...base, line] } },
    )
  }

  answer(session: Session, { id: callId, awaits }: OpenCall) {
    const event: EventDraft<'approval/decided' | 'tool/answered'> =
      awaits === 'approval'
        ? { type: 'approval/decided', data: { id: callId, callId, decision: 'allow' } }
        : { type: 'tool/answered', data: { callId } }
    this.ask(session, { kind: 'answer', event })
  }
}
