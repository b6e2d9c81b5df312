import type { Memory, MemoryQuery } from '@drover/contracts/memories'
import type { Page } from '@drover/contracts/sessions'
import type { RequestOptions, Transport } from './transport.ts'

const pathOf = (id: string): string => `/v1/memories/${encodeURIComponent(id)}`

/** Selects notes to list. */
export type MemoryFilter = Pick<MemoryQuery, 'owner' | 'agent' | 'scope' | 'q'>

/**
 * The notes that agents have written with the `memory` tool. An end user reaches only their own.
 *
 * @example
 * for (const { name, text } of await drover.asUser('alice').memories.list()) console.log(name, text)
 */
export class Memories {
  readonly #transport: Transport

  constructor(transport: Transport) {
    this.#transport = transport
  }

  /** Lists the notes, newest first. */
  list({
    owner,
    agent,
    scope,
    q,
    ...options
  }: RequestOptions & MemoryFilter = {}): Promise<Memory[]> {
    return this.#transport.all('/v1/memories', {
      ...options,
      query: { owner, agent, scope, q },
      pageSize: 200,
    })
  }

  /** Returns one page of the notes. Pass its `next` as `after` to get the next page. */
  page(query: Partial<MemoryQuery> = {}, options?: RequestOptions): Promise<Page<Memory, string>> {
    return this.#transport.json('GET', '/v1/memories', { ...options, query })
  }

  /** Gets a note by its id. */
  get(id: string, options?: RequestOptions): Promise<Memory> {
    return this.#transport.json('GET', pathOf(id), options)
  }

  /** Erases a note. The sessions that wrote or recalled it still have it in their logs. */
  delete(id: string, options?: RequestOptions): Promise<void> {
    return this.#transport.json('DELETE', pathOf(id), options)
  }
}
