import type { SlotOffer } from '@drover/contracts/direct-calls'
import { type EventDraft, type SessionEvent, stamp } from '@drover/contracts/events'
import type { QueuedToolCall } from '@drover/contracts/work'
import type { Ledger, OpenCall } from '@drover/plugin/store'
import { apply, type Claim, EMPTY_LEDGER, type Operation } from '@drover/session-store/log/ledger'
import { callHeldWith, dispatchesOf, isUnheld } from '@drover/session-store/log/pending'
import { Admission, Config } from '@drover/session-store/work/admission'
import { CallPicker, type Home } from '@drover/session-store/work/call-picker'
import { SlotOffers } from '@drover/tool-executor/slot-offers'
import { FILE_TOOLS, type Files, type Tree, Workspace } from './workspace.ts'
import type { Answer, World } from './world.ts'

export class Session {
  readonly id: string
  readonly tenant: string
  readonly workspace: Workspace
  readonly log: SessionEvent[] = []
  readonly keys = new Set<string>()
  ledger: Ledger = EMPTY_LEDGER

  constructor(tenant: string, id: string, workspace: Workspace) {
    this.workspace = workspace
    this.tenant = tenant
    this.id = id
  }

  ticketOf({ id: callId, seq, resume, losses }: OpenCall): QueuedToolCall {
    const { tenant, id } = this
    return {
      session: { tenant, id, uid: id },
      callId,
      losses,
      queuedAt: Number(this.log[(resume.at(-1) ?? seq) - 1].time),
    }
  }
}

export interface Work {
  session: Session
  call: OpenCall
  contestedUntil?: number
}

/** What commits together with an operation. */
export interface Extras {
  key?: string
  files?: Files
  offer?: SlotOffer
}

type Delivery = { from: string; callId: string; token: string }

export interface Routes {
  wake(session: Session, head: number): void
  notice(holder: string, session: Session, head: number): void
  homeOf(session: Session): Home | undefined
  /** False if the worker does not take the call. */
  offer(worker: string, work: Work): boolean
  /** Sends a call that the store has claimed for a worker. */
  claimed(work: Work): void
  /** A dispatch has reached the pool's queue. */
  queued(): void
  /** Called after each commit. True if the store dies before it tells anyone. */
  committed(session: Session, events: SessionEvent[]): boolean
}

/** The parts of the store that decide. A test may swap one for a version with a bug. */
export const RULES = { apply, CallPicker, Workspace, SlotOffers }

const MAX_RUNNING = 3
const workspaceTools = new Set(FILE_TOOLS)

/** A minimal store around the real ledger rules, admission and call picker. */
export class Store {
  readonly world: World
  readonly sessions: Session[]
  /** The pool's queue, first in, first out. Each call is as it was when it was sent. */
  readonly queue: (Work & { isBare: boolean })[] = []
  commits = 0
  readonly #rules: typeof RULES
  readonly #routes: Routes
  readonly #admission = new Admission({} as any, Config.parse({ maxRunning: MAX_RUNNING }))
  #picker: CallPicker
  /** They never expire here, so a claim may name a worker that is busy or long dead. */
  #offers: (SlotOffer & { worker: string })[] = []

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
    { key, files, offer }: Extras = {},
    reply: (answer: Answer) => void = () => {},
  ) {
    const { tenant, workspace, ledger: before } = session
    const answer = (status: Answer['status']) => {
      const { head } = session.ledger
      const { tree } = workspace
      this.world.send(() => reply({ status, head, tree }))
    }
    if (key && session.keys.has(key)) return answer('committed')
    const operation = {
      ...asked,
      workspaceTools,
      claims: asked.kind === 'decision' ? this.#claimsFor(asked.events) : undefined,
      admitted: this.#admission.mayStart(tenant),
      contended: this.#admission.isContended(tenant),
    }
    const change = this.#rules.apply(before, operation, this.world.now)
    if (typeof change === 'string') {
      if (files) workspace.discard(files)
      return answer(change)
    }
    const refusal = files && workspace.refusalOf(files)
    if (refusal) return answer(refusal)

    if (files) workspace.commit(files)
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
      this.#offers = []
      return
    }
    if (offer && asked.kind === 'report') this.#offers.push({ ...offer, worker: asked.from })

    answer(operation.kind === 'decision' && ledger.wake === 'backlog' ? 'superseded' : 'committed')
    if (ledger.holder && events.length > 0 && operation.kind !== 'decision')
      this.#routes.notice(ledger.holder, session, ledger.head)
    const { wake, calls, claimed = [] } = dispatchesOf(before, ledger, operation)
    for (const call of claimed) this.#routes.claimed({ session, call })
    if (wake) this.#routes.wake(session, ledger.head)
    for (const call of calls) {
      const arrive = () => {
        const home = this.#homeOf({ session, call })
        if (home && this.#routes.offer(home.worker, { session, call })) return
        this.queue.push({ session, call, isBare: home !== undefined })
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

  /** Answers once the call is the writer. Until then, the worker repeats its request. */
  open(session: Session, delivery: Delivery, reply: (tree: Tree | 'closed') => void) {
    const { workspace } = session
    const isCancelled = session.ledger.calls.some(
      ({ id, cancelled }) => id === delivery.callId && cancelled,
    )
    if (isCancelled || !callHeldWith(session.ledger, delivery.token))
      return this.world.send(() => reply('closed'))
    workspace.worker = delivery.from
    const tree = workspace.open(session, delivery.token)
    if (tree !== 'busy') this.world.send(() => reply(tree))
  }

  /** The call that a worker gets for a ticket, if any. */
  exchange(ticket: QueuedToolCall, worker: string): Work | undefined {
    const { now } = this.world
    const waiting = this.sessions.flatMap((session) =>
      session.ledger.calls.filter(isUnheld).map((call) => ({ session, call })),
    )
    const find = ({ session: { id }, callId }: QueuedToolCall) =>
      waiting.find(({ session, call }) => session.id === id && call.id === callId)
    this.#picker.update(
      waiting.map((work) => ({ ...work.session.ticketOf(work.call), home: this.#homeOf(work) })),
    )
    const pick = () => this.#picker.pick(ticket, now, worker)
    for (let choice = pick(); choice; choice = pick()) {
      const found = find(choice.call)
      if (found) return { ...found, contestedUntil: choice.contestedUntil }
    }
    for (const [home, call] of this.#picker.nextPinned(now))
      this.world.send(() => this.#routes.offer(home, find(call)!) && this.#picker.taken(call, now))
    return undefined
  }

  #claimsFor(events: readonly EventDraft[]): Claim[] {
    return events.flatMap(({ type, data }) => {
      const at = this.#offers.findIndex(({ kind }) => type === 'tool/call' && kind === data.name)
      return at < 0 ? [] : { ...this.#offers.splice(at, 1)[0], callId: data.callId }
    })
  }

  #homeOf({ session, call }: Work) {
    return call.usesWorkspace && this.#routes.homeOf(session)
  }
}
