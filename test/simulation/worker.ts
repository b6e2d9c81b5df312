import type { EventDraft } from '@drover/contracts/events'
import { FRESH_DISPATCH_MS, type OnLoss, type QueuedToolCall } from '@drover/contracts/work'
import type { OpenCall } from '@drover/plugin/store'
import type { SlotOffers } from '@drover/tool-executor/slot-offers'
import type { RULES, Session, Store, Work } from './store.ts'
import { FILE_TOOLS, type Tree } from './workspace.ts'
import { Actor } from './world.ts'

/** The at-most-once tools to which no policy applies. */
const PLAIN = ['effect', 'parallel']

/** A worker with one slot. It goes on with a call that has been taken from it. */
export class Worker extends Actor {
  readonly offers: SlotOffers
  readonly #onTake: (work: Work, worker: Worker) => void
  #running: { session: Session; callId: string; token: string } | undefined

  constructor(store: Store, rules: typeof RULES, onTake: (work: Work, worker: Worker) => void) {
    super(store, `main.tool-executor.${++store.world.ids}`)
    this.offers = new rules.SlotOffers(() => store.world.now / 5)
    this.#onTake = onTake
  }

  has(session: Session, { id }: OpenCall) {
    return this.#running?.session === session && this.#running.callId === id
  }

  /** A late report can put a delivery on record after the worker has dropped it. */
  lacks({ worker, token }: OpenCall) {
    return worker === this.address && token !== this.#running?.token
  }

  override tick() {
    super.tick()
    this.pull()
  }

  pull() {
    while (this.alive && !this.#running && this.store.queue.length > 0) {
      const { isBare, ...work } = this.store.queue.shift()!
      const ticket = work.session.ticketOf(work.call)
      const isFresh = !isBare && this.world.now - ticket.queuedAt <= FRESH_DISPATCH_MS
      this.#run(isFresh ? work : this.store.exchange(ticket, this.address), ticket)
    }
  }

  /** A free slot has a pull request out, so what is on the queue comes first. */
  offer(work: Work): boolean {
    this.pull()
    if (!this.alive || this.#running) return false
    this.#run(work)
    return true
  }

  takeClaimed(work: Work) {
    const token = work.call.token!
    if (!this.alive) return
    if (this.offers.redeem(token)) {
      if (!this.#running) return this.#run(work)
      this.offers.markUnstarted(token)
    }
    if (this.offers.withdraw(token)) this.ask(work.session, { kind: 'returned', token })
  }

  #run(work: Work | undefined, ticket?: QueuedToolCall) {
    if (!work) return
    const { session } = work
    const { id: callId, resume } = work.call
    const { world } = this
    const { isDirect } = work.call
    const token = isDirect ? work.call.token! : `${++world.ids}`
    this.#running = { session, callId, token }
    this.#onTake(work, this)
    const call = session.log
      .flatMap((event) => (event.type === 'assistant/message' ? event.data.toolCalls : []))
      .find((asked) => asked.callId === callId)!
    const { text } = JSON.parse(call.arguments)
    const delivery = {
      kind: 'report' as const,
      from: this.address,
      callId,
      token,
      round: resume.length,
    }
    const done = () => {
      this.#running = undefined
      this.pull()
    }
    const exchange = () => {
      this.#running = undefined
      if (ticket) this.#run(this.store.exchange(ticket, this.address), ticket)
      this.pull()
    }
    // Like a real worker, it offers no slot while calls wait for one.
    const offerWith = ([event]: EventDraft[]) =>
      event?.type === 'tool/result' && PLAIN.includes(call.name) && this.store.queue.length === 0
        ? this.offers.make(call.name, { needsClaim: true })
        : undefined
    const report = (events: EventDraft[], ours = done, notOurs = exchange, onLoss?: OnLoss) =>
      this.ask(
        session,
        { ...delivery, events, onLoss },
        ({ status }) => (status === 'committed' ? ours() : notOurs()),
        { offer: offerWith(events) },
      )
    const body = (outcome: EventDraft) =>
      world.later(() => {
        if (!this.alive) return
        world.effects.push(text)
        world.later(() => this.alive && report([outcome], done, done))
      })
    const result = (facts?: object): EventDraft => ({
      type: 'tool/result',
      data: { callId, isError: false, content: 'Done', facts },
    })
    const open = (then: (tree: Tree) => void) =>
      this.request<Tree | 'closed'>(
        (reply) => this.store.open(session, delivery, reply),
        (tree) => (tree === 'closed' ? giveUp() : then(tree)),
      )
    const giveUp = () => this.ask(session, { kind: 'forgotten', tokens: [token] }, done)
    const commit = (base: Tree, saw: number) =>
      this.ask(
        session,
        { ...delivery, events: [result({ line: text, saw })] },
        ({ status, tree }) => {
          if (status === 'moved') commit(tree, saw)
          else if (status === 'revoked') open((current) => commit(current, saw))
          else done()
        },
        { files: { draft: token, base, tree: [...base, text] } },
      )
    const change = (tree: Tree) =>
      world.later(() => {
        if (!this.alive) return
        if (call.name === 'fetch') world.effects.push(text)
        commit(tree, tree.filter((line) => !line.startsWith('upload')).length)
      })
    const claim: EventDraft = { type: 'tool/start', data: { callId, worker: this.address } }
    const parked: EventDraft = { type: 'tool/parked', data: { callId, kind: 'question' } }
    const ignore = () => {}

    if (isDirect) return body(result())
    if (call.name === 'echo' && work.contestedUntil)
      return world.at(work.contestedUntil, () => this.alive && report([], () => body(result())))
    if (world.random.chance(0.3)) report([], ignore, ignore)
    if (call.name === 'echo') body(result())
    else if (FILE_TOOLS.includes(call.name))
      report([claim], () => open(change), exchange, call.name === 'change' ? 'retry' : 'undo')
    else if (call.name === 'park' && resume.length > 0) report([result()])
    else if (call.name === 'approve' && resume.length === 0)
      report([{ type: 'approval/asked', data: { id: callId, ...call } }])
    else report([claim], () => body(call.name === 'park' ? parked : result()))
  }
}
