import type { Session } from './store.ts'

/** Counts how often one tenant is served in a row while another waits. */
export class Overtakes {
  /** The most that any tenant got while one other got nothing. */
  worst = 0
  readonly #sessions: Session[]
  readonly #isWaiting: (own: Session[]) => boolean
  /** By the tenant that waits, and by the one that was served meanwhile. */
  readonly #counts = new Map<string, Record<string, number>>()

  constructor(sessions: Session[], isWaiting: (own: Session[]) => boolean) {
    this.#sessions = sessions
    this.#isWaiting = isWaiting
  }

  served(tenant: string) {
    for (const [other, own] of Map.groupBy(this.#sessions, (session) => session.tenant)) {
      const counts = this.#counts.get(other) ?? {}
      counts[tenant] = (counts[tenant] ?? 0) + 1
      if (other === tenant || !this.#isWaiting(own)) this.#counts.delete(other)
      else {
        this.#counts.set(other, counts)
        this.worst = Math.max(this.worst, counts[tenant])
      }
    }
  }
}
