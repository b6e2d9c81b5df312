import { ReplyLimits } from '../../reply-limits.ts'

/** Where a piece of an item is in the message's text or reasoning. */
export type Span = [start: number, end: number]

export type Phase = 'commentary' | 'final_answer'

/**
 * One item of a reply, recorded because encrypted reasoning must go back in its place. The message
 * holds the text, so only its position is kept here.
 */
export type KeptItem = { id?: string } & (
  | { type: 'reasoning'; encrypted?: string; summary: Span[]; content: Span[] }
  | { type: 'message'; phase?: Phase; start: number }
  | { type: 'function_call' }
)

/** An item as servers send it. Compatible servers leave out any field. */
export interface WireItem {
  type?: string
  id?: string
  call_id?: string
  name?: string
  arguments?: unknown
  phase?: Phase | null
  encrypted_content?: string | null
  summary?: { text?: string }[] | null
  content?: { text?: string; refusal?: string }[] | null
}

/** One paragraph of text or reasoning: what has arrived, and where its output is. */
export interface Passage {
  received: string
  span?: Span
}

/** An item so far. */
export interface Item {
  type: string
  wire: WireItem
  arguments: string
  /** A message's text is one passage of `content`. */
  content: Map<number, Passage>
  summary: Map<number, Passage>
}

/** The fields by which an event names its item. */
export interface Reference {
  output_index?: number
  item_id?: string
  item?: WireItem
}

/**
 * The items of one reply. Some servers send no indexes or the same one for all, and some change an
 * item's id with every event.
 */
export class Items {
  readonly list: Item[] = []
  /** The latest item with each index, and with each id. */
  readonly #known = new Map<number | string | undefined, Item>()
  readonly #latest = new Map<string, Item>()
  readonly #limits = new ReplyLimits()

  add(type: string, { output_index: index, item_id: id, item: wire }: Reference): Item {
    // Encrypted reasoning is incomplete until its item is done.
    const item: Item = {
      type,
      wire: { ...wire, encrypted_content: null },
      arguments: '',
      content: new Map(),
      summary: new Map(),
    }
    if (type === 'function_call') this.#limits.addCall()
    this.list.push(item)
    this.#latest.set(type, item)
    for (const key of [index, id, wire?.id, wire?.call_id])
      if (key || key === 0) this.#known.set(key, item)
    return item
  }

  /** The item that an event is about. It is added if the server did not announce it. */
  find(type: string, reference: Reference): Item {
    const { output_index: index, item: wire, item_id: id = wire?.id ?? wire?.call_id } = reference
    const named = this.#known.get(id)
    const placed = index === undefined ? this.#latest.get(type) : this.#known.get(index)
    const known = placed?.wire.call_id
    const fits = placed?.type === type && !(known && wire?.call_id && known !== wire.call_id)
    // The index decides between items that have the same id.
    if (fits && (named?.type !== type || (index !== undefined && placed.wire.id === id)))
      return placed
    return named?.type === type ? named : this.add(type, reference)
  }

  addArguments(item: Item, piece: string): void {
    this.#limits.addText(piece)
    item.arguments += piece
  }

  /** Takes the encrypted reasoning with the id that came with it, since it is valid only with that. */
  seal(item: Item, { id, encrypted_content }: WireItem): void {
    if (!encrypted_content || item.wire.encrypted_content) return
    this.#limits.addText(encrypted_content)
    Object.assign(item.wire, { id, encrypted_content })
  }

  /** What the next request needs besides the message. Undefined if that is nothing. */
  kept(): { items: KeptItem[] } | undefined {
    const spans = (passages: Map<number, Passage>): Span[] =>
      [...passages.values()].flatMap(({ span }) => (span ? [span] : []))
    const items = this.list.flatMap(({ type, wire, content, summary }): KeptItem[] => {
      const { id, phase, encrypted_content: encrypted } = wire
      const written = spans(content)
      if (type === 'function_call') return [{ type, id }]
      if (type === 'message' && written[0])
        return [{ type, id, phase: phase ?? undefined, start: written[0][0] }]
      // An id and a summary are of no use to a server that stores nothing.
      if (type !== 'reasoning' || !(encrypted || written.length > 0)) return []
      return [
        { type, id, encrypted: encrypted || undefined, summary: spans(summary), content: written },
      ]
    })
    const matters = (item: KeptItem): boolean =>
      item.type === 'reasoning' || (item.type === 'message' && item.phase !== undefined)
    return items.some(matters) ? { items } : undefined
  }
}
