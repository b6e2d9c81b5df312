/** At most this much more is left out on each side of a cut, so that it splits no line or block. */
const MAX_FRAGMENT_BYTES = 16 * 1024

/** The length of a text's whole lines, up to a PEM block, such as a private key, that is still open. */
export function wholeLengthOf(text: string): number {
  const lines = text.slice(0, text.lastIndexOf('\n') + 1)
  const begin = lines.lastIndexOf('-----BEGIN ')
  const isOpen = begin >= 0 && !lines.includes('-----END ', begin)
  return isOpen ? lines.lastIndexOf('\n', begin) + 1 : lines.length
}

function withoutOpenEnd(head: Buffer): Buffer {
  const text = head.toString('latin1')
  const length = text.includes('\n') ? wholeLengthOf(text) : text.length
  return text.length - length > MAX_FRAGMENT_BYTES ? head : head.subarray(0, length)
}

function withoutOpenStart(tail: Buffer): Buffer {
  const text = tail.toString('latin1', 0, MAX_FRAGMENT_BYTES)
  const line = text.indexOf('\n') + 1
  const marker = /-----(BEGIN|END) .*\n?/.exec(text.slice(line))
  if (marker?.[1] === 'END') return tail.subarray(line + marker.index + marker[0].length)
  return line === tail.length ? tail : tail.subarray(line)
}

/**
 * Keeps the start and the end of a command's output, `maxBytes` in all. It cuts between lines and
 * outside PEM blocks, since a policy would not recognise half of a secret. The work per chunk is
 * constant.
 */
export class Output {
  total = 0
  readonly #half: number
  readonly #head: Uint8Array[] = []
  /** A ring buffer, allocated only once the head is full. */
  #tail: Buffer | undefined

  constructor(maxBytes: number) {
    this.#half = Math.ceil(maxBytes / 2)
  }

  add(chunk: Uint8Array): void {
    const forHead = chunk.subarray(0, Math.max(this.#half - this.total, 0))
    if (forHead.length > 0) this.#head.push(Buffer.from(forHead))
    this.total += forHead.length
    for (let rest = chunk.subarray(forHead.length); rest.length > 0; ) {
      this.#tail ??= Buffer.alloc(this.#half)
      const at = this.total % this.#half
      const piece = rest.subarray(0, this.#half - at)
      this.#tail.set(piece, at)
      this.total += piece.length
      rest = rest.subarray(piece.length)
    }
  }

  toString(): string {
    const tail = this.#tail ?? Buffer.alloc(0)
    if (this.total <= 2 * this.#half)
      return Buffer.concat([...this.#head, tail], this.total).toString()
    const at = this.total % this.#half
    const start = withoutOpenEnd(Buffer.concat(this.#head))
    const end = withoutOpenStart(Buffer.concat([tail.subarray(at), tail.subarray(0, at)]))
    const dropped = this.total - start.length - end.length
    return `${start}\n[${dropped} bytes of output left out]\n${end}`
  }
}
