import { decide } from '@drover/agent-loop/decide'
import { endTurn } from '@drover/agent-loop/endings'
import { type Attempt, awaits, enter, recordReply } from '@drover/agent-loop/steps'
import { type EventDraft, stamp } from '@drover/contracts/events'
import type { ModelReply } from '@drover/contracts/llm'
import type { Release } from '@drover/contracts/store'
import type { OpenCall } from '@drover/plugin/persistence'
import { fold, INITIAL_STATE } from '@drover/session/state'
import { Actor } from './world.ts'

/** `approve` needs an approval before its claim. `park` has its effect, and then waits for an answer. */
export const UNSAFE = ['effect', 'parallel', 'approve', 'park']
const TOOLS = ['echo', ...UNSAFE].map((name) => ({ name, hash: '', isConcurrencySafe: name !== 'effect' }))
const usage = { inputTokens: 1, outputTokens: 1 }

/** The thinnest shell around the real `decide`. It may see the log late, and goes on when it has been replaced. */
export class Loop extends Actor {
  #state = INITIAL_STATE
  #known = 0
  #held = false
  #again = false
  #asking: Attempt | undefined
  #answer: { attempt: Attempt; reply: ModelReply } | undefined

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
    const { random, log, faulty } = this.world
    this.#again = false
    this.#state = fold(log.slice(this.#state.head, this.#known), this.#state)
    let state = this.#state
    const events: EventDraft[] = []
    const stage = (drafts: EventDraft[]) => {
      events.push(...drafts)
      state = fold(stamp(drafts, 'simulated', state.head, ''), state)
    }
    if (this.#answer && awaits(state, this.#answer.attempt)) stage(recordReply(state, this.#answer.attempt, this.#answer.reply))
    for (;;) {
      const decision = decide(state, { now: 0, tools: TOOLS, maxParallel: 2 })
      if (decision.kind === 'append') stage(decision.events)
      else if (decision.kind === 'stop') stage(endTurn(decision.turn, decision.ending))
      else if (decision.kind === 'rest') return this.#commit(events, { kind: 'rest' })
      else if (faulty && random.chance(0.05)) return this.#commit(events, { kind: 'handover' })
      else if (decision.kind === 'step')
        stage([{ type: 'step/start', data: { step: decision.step } }, ...enter(decision.claim, decision.claim)])
      else if (decision.kind === 'wait') {
        if (random.chance(0.1)) return this.#commit(events, { kind: 'rest' })
        return events.length > 0 ? this.#commit(events) : undefined
      } else {
        const attempt = { turn: decision.turn.number, step: decision.step.number, attempt: decision.attempt }
        if (events.length > 0) return this.#commit(events, undefined, () => this.#askModel(attempt))
        if (this.#asking && awaits(state, this.#asking)) return
        const error = { code: 'INTERRUPTED' as const, message: 'lost', retryable: true }
        stage([{ type: 'assistant/attempt', data: { attempt: attempt.attempt, error } }])
      }
    }
  }

  #commit(events: EventDraft[], release?: Release, then?: () => void) {
    this.ask({ kind: 'decision', from: this.address, basedOn: this.#state.head, events, release }, ({ status, head }) => {
      this.#known = Math.max(this.#known, head)
      if (status === 'committed') then?.()
      if (status === 'superseded' || (status === 'committed' && release)) this.#held = this.#again
      this.#advance()
    })
  }

  /** No two replies are alike, as with a real model. */
  #askModel(attempt: Attempt) {
    const { world } = this
    const names = [...TOOLS.map(({ name }) => name), 'missing']
    const toolCalls = Array.from({ length: attempt.step < 3 ? world.random.between(0, 3) : 0 }, () => ({
      name: world.random.pick(names),
      arguments: `{"text":"${++world.ids}"}`,
    }))
    this.#asking = attempt
    world.send(() => {
      if (this.#asking !== attempt) return
      this.#answer = { attempt, reply: { text: 'Reply', toolCalls, usage, finish: 'stop' } }
      this.#advance()
    })
  }
}

export class Worker extends Actor {
  take({ id: callId, resume }: OpenCall) {
    const { world } = this
    const call = world.log
      .flatMap((event) => (event.type === 'assistant/message' ? event.data.toolCalls : []))
      .find((asked) => asked.callId === callId)!
    const token = `${++world.ids}`
    const report = (events: EventDraft[], ours = () => {}) =>
      this.ask(
        { kind: 'report', from: this.address, callId, token, round: resume.length, events },
        ({ status }) => status === 'committed' && ours(),
      )
    const body = (outcome: EventDraft) =>
      world.later(() => {
        if (!this.alive) return
        world.effects.push(JSON.parse(call.arguments).text)
        world.later(() => this.alive && report([outcome]))
      })
    const result: EventDraft = { type: 'tool/result', data: { callId, isError: false, content: 'Done' } }
    const parked: EventDraft = { type: 'tool/parked', data: { callId, kind: 'question' } }

    if (world.random.chance(0.3)) report([])
    if (call.name === 'echo') body(result)
    else if (call.name === 'park' && resume.length > 0) report([result])
    else if (call.name === 'approve' && resume.length === 0) report([{ type: 'approval/asked', data: { id: callId, ...call } }])
    else
      report([{ type: 'tool/start', data: { callId, worker: this.address } }], () => body(call.name === 'park' ? parked : result))
  }
}

/** Callers, and the people who approve and answer. */
export class Client extends Actor {
  readonly accepted: { session: string; content: string }[] = []

  send(mode: 'followup' | 'steer' | 'inject' | 'cancel') {
    const id = `m${++this.world.ids}`
    const event: EventDraft =
      mode === 'cancel'
        ? { type: 'cancel/requested', data: {} }
        : { type: 'inbox/added', data: { id, mode, content: id, run: mode === 'followup' ? id : undefined } }
    const accept = () => mode !== 'cancel' && this.accepted.push({ session: 'simulated', content: id })
    this.ask({ kind: 'input', events: [event], admitted: this.world.random.chance(0.8) }, accept, id)
  }

  answer({ id: callId, awaits }: OpenCall) {
    const event: EventDraft<'approval/decided' | 'tool/answered'> =
      awaits === 'approval'
        ? { type: 'approval/decided', data: { id: callId, callId, decision: 'allow' } }
        : { type: 'tool/answered', data: { callId } }
    this.ask({ kind: 'answer', event })
  }
}
