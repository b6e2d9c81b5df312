/**
 * Keeps the start and the end of a command's output, `maxBytes` in all. The work per chunk is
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
    const dropped = this.total - 2 * this.#half
    const tail = this.#tail ?? Buffer.alloc(0)
    if (dropped <= 0) return Buffer.concat([...this.#head, tail], this.total).toString()
    const at = this.total % this.#half
    const end = Buffer.concat([tail.subarray(at), tail.subarray(0, at)])
    return `${Buffer.concat(this.#head)}\n[${dropped} bytes of output left out]\n${end}`
  }
}
