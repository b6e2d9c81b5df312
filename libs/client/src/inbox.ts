import type { Decision, InboxCount, InboxEntry, InboxItem } from '@drover/contracts/inbox'
import type { Page } from '@drover/contracts/sessions'
import type { RequestOptions, Transport } from './transport.ts'

/**
 * Approvals and questions, in the form that a review screen needs. To act on one, pass its id to
 * `drover.decide` or `drover.answer`.
 *
 * @example
 * for (const { id, title, preview } of await drover.inbox.list()) console.log(id, title, preview)
 */
export class Inbox {
  readonly #transport: Transport

  constructor(transport: Transport) {
    this.#transport = transport
  }

  /** Lists all that wait, oldest session first. `session` keeps to one and its subagents. */
  list({ session, ...options }: RequestOptions & { session?: string } = {}): Promise<InboxEntry[]> {
    return this.#transport.all('/v1/inbox', { ...options, query: { session }, pageSize: 5000 })
  }

  /** Counts the approvals and the questions that wait. */
  count(options?: RequestOptions): Promise<InboxCount> {
    return this.#transport.json('GET', '/v1/inbox/count', options)
  }

  /** Gets one in full, with its context. If it has stopped waiting, it has an `outcome`. */
  get(id: string, options?: RequestOptions): Promise<InboxItem> {
    return this.#transport.json('GET', `/v1/inbox/${encodeURIComponent(id)}`, options)
  }

  /** Returns one page of the last 30 days' decisions, newest first. */
  decisions(
    query: { after?: string; limit?: number } = {},
    options?: RequestOptions,
  ): Promise<Page<Decision, string>> {
    return this.#transport.json('GET', '/v1/inbox/decisions', { ...options, query })
  }
}
