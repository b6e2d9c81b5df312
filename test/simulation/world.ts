import type { Operation, Refusal } from '@drover/session-store/log/ledger'
import type { Random } from '../chaos/random.ts'
import type { Extras, Session, Store } from './store.ts'
import type { Tree } from './workspace.ts'

export interface Answer {
  status: 'committed' | Refusal | 'moved' | 'revoked'
  head: number
  tree: Tree
}

/** How far the clock moves with each thing that happens. */
const STEP_MS = 20

/** A clock, and a network that drops, repeats and reorders messages while `faulty` is true. */
export class World {
  readonly random: Random
  readonly effects: string[] = []
  faulty = true
  now = 0
  ids = 0
  readonly #pending: (() => void)[] = []

  constructor(random: Random) {
    this.random = random
  }

  /** Schedules an action. Any other pending action may run before it. */
  later(action: () => void) {
    this.#pending.push(action)
  }

  at(time: number, action: () => void) {
    this.later(() => (this.now < time ? this.at(time, action) : action()))
  }

  send(message: () => void) {
    if (this.faulty && this.random.chance(0.08)) return
    this.later(message)
    if (this.faulty && this.random.chance(0.08)) this.later(message)
  }

  /** Runs one pending action. Returns false if there was none. */
  step(): boolean {
    this.now += STEP_MS
    const [action] = this.#pending.splice(this.random.between(0, this.#pending.length - 1), 1)
    action?.()
    return action !== undefined
  }
}

/** A process. It repeats each request to the store until it gets an answer. */
export abstract class Actor {
  readonly address: string
  readonly world: World
  readonly store: Store
  readonly unanswered = new Set<() => void>()
  alive = true

  constructor(store: Store, address: string) {
    this.store = store
    this.world = store.world
    this.address = address
  }

  ask(
    session: Session,
    operation: Operation,
    then: (answer: Answer) => void = () => {},
    extras?: Extras,
  ) {
    this.request((reply) => this.store.write(session, operation, extras, reply), then)
  }

  request<Reply>(serve: (reply: (answer: Reply) => void) => void, then: (answer: Reply) => void) {
    const send = () =>
      this.world.send(() =>
        serve((answer) => this.alive && this.unanswered.delete(send) && then(answer)),
      )
    this.unanswered.add(send)
    send()
  }

  /** Time passes. */
  tick() {
    for (const send of this.unanswered) send()
  }
}
