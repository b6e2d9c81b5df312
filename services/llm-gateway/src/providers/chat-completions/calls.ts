import { parseObject } from '../protocol.ts'

/** Servers leave out any of these, or send null or an empty string for it. */
export interface CallDelta {
  index?: number | null
  id?: string | null
  function?: { name?: string | null; arguments?: unknown } | null
  extra_content?: unknown
}

interface Call {
  index: number | undefined
  id: string
  name: string
  arguments: string
  extras?: unknown
}

/** Only a piece that opens an object can start a call's arguments, so most pieces cost no parse. */
const startsAgain = (call: Call, piece: string): boolean => /^\s*\{/.test(piece) && parseObject(call.arguments) !== undefined

/** Puts the calls of one reply together. Neither `index` nor `id` can be relied on to tell them apart. */
export class Calls {
  readonly list: Call[] = []

  add(delta: CallDelta): void {
    const index = delta.index ?? undefined
    const id = delta.id || ''
    const name = delta.function?.name || ''
    const given = delta.function?.arguments ?? ''
    const piece = typeof given === 'string' ? given : JSON.stringify(given)
    if (!id && !name && !piece && !delta.extra_content) return

    let call = this.list.findLast((known) => (index === undefined ? !id || known.id === id : known.index === index))
    const again = call !== undefined && startsAgain(call, piece)
    const identified = index !== undefined && id !== '' && id === call?.id
    const another = name && call?.name && (name !== call.name || (id && call.id && id !== call.id) || (again && !identified))
    if (!call || another) {
      call = { index, id, name, arguments: '' }
      this.list.push(call)
    }
    call.id ||= id
    call.name ||= name
    call.extras ??= delta.extra_content
    // Some open with `{}` before the real arguments, and some end by sending them all once more.
    const replaces = again && (call.arguments === '{}' || call.arguments === piece)
    call.arguments = replaces ? piece : call.arguments + piece
  }
}
