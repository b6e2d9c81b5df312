import { type SessionEvent, stamp } from '@drover/contracts/events'
import type { QueuedToolCall } from '@drover/contracts/work'
import type { Ledger, OpenCall } from '@drover/plugin/store'
import { apply, EMPTY_LEDGER, type Operation } from '@drover/session-store/log/ledger'
import { dispatchesOf, isUnheld } from '@drover/session-store/log/pending'
import { Admission, Config } from '@drover/session-store/work/admission'
import { CallPicker } from '@drover/session-store/work/call-picker'
import type { Answer, World } from './world.ts'

export class Session {
  readonly id: string
  readonly tenant: string
  readonly log: SessionEvent[] = []
  readonly keys = new Set<string>()
  ledger: Ledger = EMPTY_LEDGER

  constructor(tenant: string, id: string) {
    this.tenant = tenant
    this.id = id
  }

  ticketOf({ id: callId, seq, resume }: OpenCall): QueuedToolCall {
    const { tenant, id } = this
    return {
      session: { tenant, id, uid: id },
      callId,
      queuedAt: Number(this.log[(resume.at(-1) ?? seq) - 1].time),
    }
  }
}

export interface Routes {
  wake(session: Session, head: number): void
  notice(holder: string, session: Session, head: number): void
  /** A dispatch has reached the pool's queue. */
  queued(): void
  /** Called after each commit. True if the store dies before it tells anyone. */
  committed(session: Session, events: SessionEvent[]): boolean
}

/** The parts of the store that decide. A test may swap one for a version with a bug. */
export const RULES = { apply, CallPicker }

const MAX_RUNNING = 3

/** A minimal store around the real ledger rules, admission and call picker. */
export class Store {
  readonly world: World
  readonly sessions: Session[]
  /** The pool's queue, first in, first out. Each call is as it was when it was sent. */
  readonly queue: { session: Session; call: OpenCall }[] = []
  commits = 0
  readonly #rules: typeof RULES
  readonly #routes: Routes
  readonly #admission = new Admission({} as any, Config.parse({ maxRunning: MAX_RUNNING }))
  #picker: CallPicker

  constructor(world: World, sessions: Session[], rules: typeof RULES, routes: Routes) {
    this.world = world
    this.sessions = sessions
    this.#rules = rules
    this.#routes = routes
    this.#picker = new rules.CallPicker()
  }

  write(
    session: Session,
    asked: Operation,
    key?: string,
    reply: (answer: Answer) => void = () => {},
  ) {
    const { tenant, ledger: before } = session
    const answer = (status: Answer['status']) => {
      const { head } = session.ledger
      this.world.send(() => reply({ status, head }))
    }
    if (key && session.keys.has(key)) return answer('committed')
    const operation = {
      ...asked,
      admitted: this.#admission.mayStart(tenant),
      contended: this.#admission.isContended(tenant),
    }
    const change = this.#rules.apply(before, operation)
    if (typeof change === 'string') return answer(change)

    if (key) session.keys.add(key)
    const events = stamp(change.events, session.id, before.head, `${this.world.now}`)
    const { ledger } = change
    session.log.push(...events)
    session.ledger = ledger
    this.commits++
    this.#admission.count({
      before: { ledger: before },
      after: { ledger, info: { tenant } },
    } as any)
    if (this.#routes.committed(session, events)) {
      this.#picker = new this.#rules.CallPicker()
      return
    }

    answer(operation.kind === 'decision' && ledger.wake === 'backlog' ? 'superseded' : 'committed')
    if (ledger.holder && events.length > 0 && operation.kind !== 'decision')
      this.#routes.notice(ledger.holder, session, ledger.head)
    const { wake, calls } = dispatchesOf(before, ledger)
    if (wake) this.#routes.wake(session, ledger.head)
    for (const call of calls) {
      const arrive = () => {
        this.queue.push({ session, call })
        this.#routes.queued()
      }
      // A healthy bus keeps the order of one sender's messages.
      if (this.world.faulty) this.world.send(arrive)
      else arrive()
    }
    if (ledger.wake !== 'pending') this.world.later(() => this.admit())
  }

  admit() {
    for (const { tenant, places } of this.#admission.shares()) {
      const waiting = this.sessions.filter(
        (session) => session.tenant === tenant && session.ledger.wake === 'backlog',
      )
      for (const session of waiting.slice(0, places)) this.write(session, { kind: 'admit' })
    }
  }

  /** The call that a worker gets for a ticket, if any. */
  exchange(ticket: QueuedToolCall) {
    const waiting = this.sessions.flatMap((session) =>
      session.ledger.calls.filter(isUnheld).map((call) => ({ session, call })),
    )
    this.#picker.update(waiting.map(({ session, call }) => session.ticketOf(call)))
    for (;;) {
      const choice = this.#picker.pick(ticket, this.world.now)
      if (!choice) return undefined
      const found = waiting.find(
        ({ session, call }) =>
          session.id === choice.call.session.id && call.id === choice.call.callId,
      )
      if (found) return { ...found, contestedUntil: choice.contestedUntil }
    }
  }
}
