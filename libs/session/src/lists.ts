import type { CallState, InboxMessage, LoopState } from './state.ts'

/** A few lookups are faster by scanning than by building an index. */
const SCANS_BEFORE_INDEX = 4

/** Makes any number of changes to one copy of an immutable list. Items have a unique key. */
class ListEdit<Item> {
  readonly #items: (Item | undefined)[]
  readonly #keyOf: (item: Item) => string
  #positions: Map<string, number> | undefined
  #scans = 0
  #size: number

  constructor(items: readonly Item[], keyOf: (item: Item) => string) {
    this.#items = items.slice()
    this.#keyOf = keyOf
    this.#size = items.length
  }

  get size(): number {
    return this.#size
  }

  add(item: Item): void {
    this.#positions?.set(this.#keyOf(item), this.#items.length)
    this.#items.push(item)
    this.#size++
  }

  update(key: string, change: Partial<Item>): void {
    const position = this.#positionOf(key)
    const item = this.#items[position]
    if (item) this.#items[position] = { ...item, ...change }
  }

  /** Returns the item, if the list had it. */
  remove(key: string): Item | undefined {
    const position = this.#positionOf(key)
    const item = this.#items[position]
    if (!item) return undefined
    this.#items[position] = undefined
    this.#size--
    return item
  }

  toArray(): Item[] {
    return this.#items.filter((item) => item !== undefined)
  }

  #positionOf(key: string): number {
    if (this.#scans++ < SCANS_BEFORE_INDEX)
      return this.#items.findIndex((item) => item && this.#keyOf(item) === key)
    this.#positions ??= new Map(
      this.#items.flatMap((item, position) => (item ? [[this.#keyOf(item), position]] : [])),
    )
    return this.#positions.get(key) ?? -1
  }
}

/**
 * A helper of `fold`, and of no use elsewhere. It holds the two lists of a state that can be long:
 * the inbox and the reply's calls. Editing them here and saving them once keeps a fold linear.
 */
export class Lists {
  #inbox: ListEdit<InboxMessage> | undefined
  #calls: ListEdit<CallState> | undefined

  inbox(state: LoopState): ListEdit<InboxMessage> {
    this.#inbox ??= new ListEdit(state.inbox, ({ id }) => id)
    return this.#inbox
  }

  withCall(state: LoopState, id: string, status: CallState['status'], bytes?: number): LoopState {
    const reply = state.turn?.step?.reply
    if (!reply) return state
    this.#calls ??= new ListEdit(reply.calls, ({ callId }) => callId)
    this.#calls.update(id, { status, bytes })
    return state
  }

  saveInbox(state: LoopState): LoopState {
    const inbox = this.#inbox?.toArray()
    this.#inbox = undefined
    return inbox ? { ...state, inbox } : state
  }

  saveCalls(state: LoopState): LoopState {
    const calls = this.#calls?.toArray()
    const { turn } = state
    this.#calls = undefined
    if (!calls || !turn?.step?.reply) return state
    return {
      ...state,
      turn: { ...turn, step: { ...turn.step, reply: { ...turn.step.reply, calls } } },
    }
  }
}
