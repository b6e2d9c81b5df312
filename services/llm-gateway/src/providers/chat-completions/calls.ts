import { ReplyLimits } from '../../reply-limits.ts'
import { parseObject } from '../protocol.ts'

/** Servers leave out any of these, or send null or an empty string for it. */
export interface CallDelta {
  index?: number | null
  id?: string | null
  function?: { name?: string | null; arguments?: unknown } | null
  extra_content?: unknown
}

/**
 * A call's arguments so far. It tracks their braces, so that it parses them once when they close.
 */
class Arguments {
  text = ''
  /** Whether the text is one JSON object. */
  isWhole = false
  #state: 'outside' | 'string' | 'escape' | 'closed' = 'outside'
  #depth = 0

  append(piece: string): void {
    const wasClosed = this.#state === 'closed'
    this.text += piece
    if (wasClosed) this.isWhole &&= !/\S/.test(piece)
    else if (this.#closes(piece)) this.isWhole = parseObject(this.text) !== undefined
  }

  #closes(piece: string): boolean {
    for (let at = 0; at < piece.length && this.#state !== 'closed'; at++) {
      const character = piece[at]
      if (this.#state === 'escape') this.#state = 'string'
      else if (character === '"') this.#state = this.#state === 'string' ? 'outside' : 'string'
      else if (this.#state === 'string') this.#state = character === '\\' ? 'escape' : 'string'
      else if (character === '{') this.#depth++
      else if (character === '}' && --this.#depth <= 0) this.#state = 'closed'
    }
    return this.#state === 'closed'
  }
}

interface Call {
  id: string
  name: string
  arguments: Arguments
  extras?: unknown
}

/** Assembles the tool calls of one reply. Neither `index` nor `id` reliably tells them apart. */
export class Calls {
  readonly list: Call[] = []
  /** The latest call with each index, and with each id. */
  readonly #latest = new Map<number | string, Call>()
  readonly #limits = new ReplyLimits()

  add(delta: CallDelta): void {
    const index = delta.index ?? undefined
    const id = delta.id || ''
    const name = delta.function?.name || ''
    const given = delta.function?.arguments ?? ''
    const piece = typeof given === 'string' ? given : JSON.stringify(given)
    if (!id && !name && !piece && !delta.extra_content) return

    let call = index === undefined && !id ? this.list.at(-1) : this.#latest.get(index ?? `id ${id}`)
    const again = call?.arguments.isWhole && /^\s*\{/.test(piece)
    const identified = index !== undefined && id !== '' && id === call?.id
    const another =
      name &&
      call?.name &&
      (name !== call.name || (id && call.id && id !== call.id) || (again && !identified))
    if (!call || another) {
      this.#limits.addCall()
      call = { id: '', name, arguments: new Arguments() }
      this.list.push(call)
      if (index !== undefined) this.#latest.set(index, call)
    }
    if (id && !call.id) this.#latest.set(`id ${id}`, Object.assign(call, { id }))
    call.name ||= name
    call.extras ??= delta.extra_content
    // Some servers send `{}` before the real arguments, and some end by repeating them all.
    if (again && call.arguments.text === piece) return
    if (again && call.arguments.text === '{}') call.arguments = new Arguments()
    this.#limits.addText(piece)
    call.arguments.append(piece)
  }
}
