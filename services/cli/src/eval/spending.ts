import type { Usage } from '@drover/contracts/llm'
import { addUsage, NO_USAGE } from '@drover/session/usage'

/** What one session of an eval has used so far. */
export interface Meter {
  usage: Usage
}

/** What an eval has spent, and how many sessions its cost limit leaves room for. */
export class Spending {
  readonly #limit: number | undefined
  readonly #open = new Set<Meter>()
  #settled = NO_USAGE
  #highestCost: number | undefined

  constructor(limit: number | undefined) {
    this.#limit = limit
  }

  get usage(): Usage {
    return [...this.#open].reduce((sum, { usage }) => addUsage(sum, usage), this.#settled)
  }

  open(): Meter {
    const meter = { usage: NO_USAGE }
    this.#open.add(meter)
    return meter
  }

  settle(meter: Meter): void {
    const { usage } = meter
    this.#open.delete(meter)
    this.#settled = addUsage(this.#settled, usage)
    if (usage.inputTokens > 0) this.#highestCost = Math.max(this.#highestCost ?? 0, usage.cost ?? 0)
  }

  /** Why nothing more may be spent, if that is so. */
  get refusal(): string | undefined {
    if (this.#limit === undefined) return undefined
    const { cost } = this.usage
    if (cost === undefined) return "--max-cost cannot be kept, since a model's price is unknown"
    return cost < this.#limit ? undefined : `it reached --max-cost of $${this.#limit}`
  }

  /**
   * Whether a session may start beside those that are open. Each is expected to cost as much as the
   * most expensive so far. Until one has been paid for, they run one at a time.
   */
  get hasRoom(): boolean {
    if (this.#limit === undefined || this.#open.size === 0) return true
    const expected = (this.#open.size + 1) * (this.#highestCost ?? Infinity)
    return (this.#settled.cost ?? 0) + expected <= this.#limit
  }
}
