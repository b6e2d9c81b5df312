/**
 * Sends tool calls straight to workers that have offered a slot. A call of an at-most-once tool is
 * claimed in the commit that makes it, which saves a commit and two trips over the bus.
 *
 * Such a call goes back on its queue only if it is certain that it never started: its worker says
 * so, or NATS reports that its one message reached nobody.
 */
import type { Context } from '@deepseek-ai/cordis'
import type { Bus } from '@drover/bus/bus'
import type { ReplicaSet } from '@drover/bus/replicas'
import {
  callKindOf,
  OFFER_MS,
  ReturnClaim,
  RunClaimedCall,
  type SlotOffer,
  WithdrawClaim,
} from '@drover/contracts/direct-calls'
import { hasCode } from '@drover/contracts/errors'
import type { EventData, EventDraft } from '@drover/contracts/events'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Address } from '@drover/contracts/subjects'
import type { ToolWork } from '@drover/contracts/work'
import type { OpenCall } from '@drover/plugin/store'
import { LRUCache } from 'lru-cache'
import type { SessionJournal, StoreContext } from '../log/journal.ts'
import type { Claim } from '../log/ledger.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    directCalls: DirectCalls
  }
}

interface Offer {
  worker: Address
  token: string | undefined
  /** By `performance.now()`. */
  expiresAt: number
}

const MAX_KINDS = 1000
const MAX_OFFERS_OF_A_KIND = 1000

export class DirectCalls {
  readonly #bus: Bus
  readonly #journal: SessionJournal
  readonly #log: Context['log']
  readonly #workers: ReplicaSet
  /** By the kind of call, oldest first. */
  readonly #offers = new LRUCache<string, Offer[]>({ max: MAX_KINDS })

  constructor({ bus, journal, log }: StoreContext) {
    this.#bus = bus
    this.#journal = journal
    this.#log = log
    this.#workers = bus.replicas('tool-executor')
  }

  /** Call it once for each offer, so that no token claims two calls. */
  addOffer(worker: Address, { kind, token }: SlotOffer): void {
    const offers = this.#offersOf(kind) ?? []
    if (offers.length < MAX_OFFERS_OF_A_KIND)
      offers.push({ worker, token, expiresAt: performance.now() + OFFER_MS })
    this.#offers.set(kind, offers)
  }

  /** Takes offers for those of a decision's new calls that need a claim. */
  claimsFor(uid: string, events: readonly EventDraft[]): Claim[] | undefined {
    const session = this.#journal.infoIfRunning(uid)
    let claims: Claim[] | undefined
    for (const { type, data } of events) {
      if (type !== 'tool/call' || !session) continue
      const offer = this.#take(session, data, { claims: true })
      if (!offer?.token) continue
      claims ??= []
      claims.push({ callId: data.callId, worker: offer.worker, token: offer.token })
    }
    return claims
  }

  /** Takes an offer for a call that needs no claim, and returns its worker. */
  workerFor({ session, call }: ToolWork): Address | undefined {
    return this.#take(session, call.data, { claims: false })?.worker
  }

  /** Sends a call whose claim has just been committed. */
  send({ pool, worker, token }: OpenCall, work: ToolWork): void {
    if (!worker || !token) return
    this.#bus.tell(worker, RunClaimedCall, { pool, token, work }, () => {
      this.requeue(work.session.uid, token).catch((err: unknown) => this.#report(err, worker))
    })
  }

  /**
   * Takes back a claimed call whose message may have been lost. False if it was claimed by its
   * worker, or has started. Throws UNAVAILABLE if the worker does not answer.
   */
  async withdraw(uid: string, { isDirect, worker, token }: OpenCall): Promise<boolean> {
    if (!isDirect || !worker || !token) return false
    if (!(await this.#bus.call(worker, WithdrawClaim, { token }).result)) return false
    await this.requeue(uid, token)
    return true
  }

  async requeue(uid: string, token: string): Promise<void> {
    await this.#journal.write(uid, { operation: { kind: 'returned', token } })
  }

  #take(
    session: SessionInfo,
    call: EventData<'tool/call'>,
    { claims }: { claims: boolean },
  ): Offer | undefined {
    const kind = callKindOf(session, call)
    const offers = kind === undefined ? undefined : this.#offersOf(kind)
    return offers && (offers[0]?.token !== undefined) === claims ? offers.shift() : undefined
  }

  /** The first of the offers, if there is one, can be used. */
  #offersOf(kind: string): Offer[] | undefined {
    const offers = this.#offers.get(kind)
    const now = performance.now()
    while (offers?.[0] && (offers[0].expiresAt < now || !this.#workers.has(offers[0].worker)))
      offers.shift()
    return offers
  }

  #report(err: unknown, worker: Address): void {
    if (!hasCode(err, 'UNAVAILABLE'))
      this.#log.error({ err, worker }, 'a call that did not reach its worker could not be queued')
  }
}

export const inject = ['bus', 'rpc', 'journal']

export function apply(ctx: StoreContext): void {
  const directCalls = new DirectCalls(ctx)
  ctx.provide('directCalls', directCalls)
  ctx.rpc.serve(ReturnClaim, ({ session, token }) => directCalls.requeue(session.uid, token))
}
