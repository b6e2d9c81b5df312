import { type SessionEvent, stamp } from '@drover/contracts/events'
import type { Ledger, OpenCall } from '@drover/plugin/persistence'
import { type apply, dispatchesOf, EMPTY_LEDGER, type Operation, type Refusal } from '@drover/session-store/log/ledger'
import type { Random } from '../chaos/random.ts'

export interface Answer {
  status: 'committed' | Refusal
  head: number
}

/** A process. What it has asked the store and not heard back about, it asks again. */
export abstract class Actor {
  readonly address: string
  readonly world: World
  readonly unanswered = new Set<() => void>()
  alive = true

  constructor(world: World, service: string) {
    this.world = world
    this.address = `main.${service}.${++world.ids}`
  }

  ask(operation: Operation, then: (answer: Answer) => void = () => {}, key?: string) {
    const send = () =>
      this.world.send(() =>
        this.world.write(operation, key, (answer) => this.alive && this.unanswered.delete(send) && then(answer)),
      )
    this.unanswered.add(send)
    send()
  }

  /** Time passes. */
  tick() {
    for (const send of this.unanswered) send()
  }
}

export interface Routes {
  wake(head: number): void
  notice(holder: string, head: number): void
  call(call: OpenCall): void
  /** Called after each commit. True if the store dies before it tells anyone. */
  committed(count: number): boolean
}

/** One session's store, and a network that keeps no promise while `faulty` holds. */
export class World {
  readonly random: Random
  readonly log: SessionEvent[] = []
  readonly effects: string[] = []
  ledger: Ledger = EMPTY_LEDGER
  faulty = true
  commits = 0
  ids = 0
  readonly #rules: typeof apply
  readonly #routes: Routes
  readonly #keys = new Set<string>()
  readonly #pending: (() => void)[] = []

  constructor(random: Random, rules: typeof apply, routes: Routes) {
    this.random = random
    this.#rules = rules
    this.#routes = routes
  }

  /** It happens, but anything else may happen first. */
  later(action: () => void) {
    this.#pending.push(action)
  }

  send(message: () => void) {
    if (this.faulty && this.random.chance(0.08)) return
    this.later(message)
    if (this.faulty && this.random.chance(0.08)) this.later(message)
  }

  /** False if nothing was left to happen. */
  step(): boolean {
    const [action] = this.#pending.splice(this.random.between(0, this.#pending.length - 1), 1)
    action?.()
    return action !== undefined
  }

  write(operation: Operation, key?: string, reply: (answer: Answer) => void = () => {}) {
    const before = this.ledger
    const answer = (status: Answer['status']) => {
      const { head } = this.ledger
      this.send(() => reply({ status, head }))
    }
    if (key && this.#keys.has(key)) return answer('committed')
    const change = this.#rules(before, operation)
    if (typeof change === 'string') return answer(change)
    if (key) this.#keys.add(key)
    this.log.push(...stamp(change.events, 'simulated', before.head, ''))
    this.ledger = change.ledger
    if (this.#routes.committed(++this.commits)) return
    answer('committed')
    const { holder, head } = this.ledger
    if (holder && change.events.length > 0 && operation.kind !== 'decision') this.#routes.notice(holder, head)
    const { wake, calls } = dispatchesOf(before, this.ledger)
    if (wake) this.#routes.wake(head)
    for (const call of calls) this.#routes.call(call)
  }
}
